export interface SyntaxNode {
  kind: string;
  /** A function's, table's or column's name. */
  name: string;
  children: SyntaxNode[];
}

const LINE = /^( *)(\S+) ?(.*?)(?: \(alias .*\))?$/s;

/** Reads the lines of ClickHouse's EXPLAIN AST, where each level is indented by one more space. */
export function readSyntaxTree(lines: string[]): SyntaxNode {
  const path: SyntaxNode[] = [];
  for (const line of lines) {
    const [, indent = "", kind = "", name = ""] = line.replace(/ \(children \d+\)$/, "").match(LINE) ?? [];
    const node = { kind, name, children: [] };
    path[indent.length - 1]?.children.push(node);
    path[indent.length] = node;
  }
  return path[0];
}
