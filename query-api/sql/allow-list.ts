import { UserError } from "../../platform/errors.js";
import type { Catalogue } from "./catalogue.js";
import type { SyntaxNode } from "./syntax-tree.js";

/** Only kinds whose every part shows in the tree. APPLY and a named WINDOW, for two, hide their expressions. */
const ALLOWED_KINDS = new Set(
  `SelectWithUnionQuery SelectIntersectExceptQuery SelectQuery Subquery WithElement ExpressionList Function Identifier
  Literal Asterisk QualifiedAsterisk ColumnsRegexpMatcher ColumnsListMatcher ColumnsTransformerList
  ColumnsExceptTransformer TablesInSelectQuery TablesInSelectQueryElement TableExpression TableIdentifier TableJoin
  ArrayJoin OrderByElement WindowDefinition`.split(/\s+/),
);

const ADVICE: Record<string, string> = {
  Set: "A query cannot change settings.",
  ColumnsReplaceTransformer: "REPLACE after * is not allowed: name the columns.",
  InterpolateElement: "INTERPOLATE is not allowed.",
  WindowListElement: "A named WINDOW is not allowed: write its definition in OVER (…).",
};

const IN_OPERATOR = /^(global)?(not)?(null)?in(ignoreset)?$/i;

export const notAView = (name: string, { views }: Catalogue): UserError =>
  new UserError(`${name} is not one of the views: ${views.join(", ")}.`);

/**
 * Throws for anything but a SELECT of pure functions. Gives the tables that are not views: each is the name of a WITH
 * clause or must be refused, which the tree cannot tell.
 */
export function checkTree(root: SyntaxNode, catalogue: Catalogue): string[] {
  const otherTables = new Set<string>();

  function checkTable({ kind, name }: SyntaxNode) {
    if (kind === "Function") throw notAView(`The table function ${name}()`, catalogue);
    if (kind !== "TableIdentifier" || catalogue.views.includes(name.replace(/^default\./, ""))) return;
    if (!/^[\p{L}\p{N}_]+$/u.test(name)) throw notAView(name, catalogue);
    otherTables.add(name);
  }

  function checkFunction({ name, children }: SyntaxNode) {
    if (!catalogue.allowsFunction(name)) throw new UserError(`The function ${name} is unknown or not allowed here.`);
    const [first, second] = children[0]?.children ?? [];
    // A bare name after IN can be any table.
    if (IN_OPERATOR.test(name) && second?.kind === "Identifier") {
      throw new UserError(
        `In place of IN ${second.name}, write IN (SELECT … FROM ${second.name}), or has() for an array.`,
      );
    }
    // arrayMap(f, …) and its kin call a function that is only named.
    if (/^(array|map)./i.test(name) && second && first.kind === "Identifier" && catalogue.isFunction(first.name)) {
      checkFunction(first);
    }
  }

  function check(node: SyntaxNode) {
    if (!ALLOWED_KINDS.has(node.kind)) {
      throw new UserError(ADVICE[node.kind] ?? `This part of ClickHouse's SQL is not allowed here: ${node.kind}.`);
    }
    if (node.kind === "TableExpression") node.children.forEach(checkTable);
    if (node.kind === "Function") checkFunction(node);
    node.children.forEach(check);
  }

  check(root);
  return [...otherTables];
}
