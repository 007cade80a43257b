import type { Program } from "../support/program.js";

export interface Document {
  url: string;
  title: string;
  headings: string;
  body: string;
}

/** A search engine that has its pages and is ready to be timed. */
export interface Contender {
  program: Program;
  port: number;
  /** For the top 10 with snippets. */
  request(query: string): { path: string; body?: unknown };
  urlsIn(answer: never): string[];
  indexMb: number;
  warmUpSeconds: number;
}

/** `programs` is the folder that conda-forge's packages were installed in. */
export type Peer = (programs: string, documents: Document[]) => Promise<Contender>;
