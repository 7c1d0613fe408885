/** The JSON that the server gives. docs/api.md describes it. */

export type Phase =
  "RECEIVED" | "DISPATCHED" | "DELIBERATING" | "SYNTHESIZING" | "COMPLETE" | "STOPPED" | "FAILED";

export interface Agent {
  id: string;
  name: string;
  perspective: string;
  /** Null when it speaks from templates. */
  model: string | null;
  colour: string;
  styleAfter: string | null;
}

export interface Source {
  title: string;
  quote: string;
  standing: "verified" | "unverified" | "own_knowledge";
}

export interface Turn {
  agent_id: string;
  reasoning: string;
  answer: string;
  confidence: number;
  critique_of: string[];
  stance: "affirm" | "critique" | "revise" | null;
  sources: Source[];
  latency_ms: number;
  model: string | null;
  passed: boolean;
  changed_by: string;
  probe_answer: string;
  question: string;
}

export interface Evidence {
  evidenceId: string;
  author: string;
  text: string;
  attachments: { name: string; read: boolean; problem: string | null }[];
  withdrawn: boolean;
}

export interface Ballot {
  agentId: string;
  choice: string | null;
  confidence: number;
  weight: number;
  reason: string;
  error: { agentId: string; text: string } | null;
}

export interface Tally {
  votingMethod: string;
  winner: string | null;
  votes: Record<string, number>;
  scores: Record<string, number>;
  voters: number;
  abstained: number;
  aligned: number;
  support: number;
  chance: number | null;
  knownOutcomes: number;
}

export interface Brief {
  recommendation: string;
  summary: string;
  demonstration: string | null;
  tally: Tally;
  openingAnswer: string | null;
  ballots: Ballot[];
  disagreements: { issue: string; sides: { position: string; agentIds: string[] }[] }[];
  risks: string[];
  nextSteps: string[];
  wouldChange: string[];
  departsFrom: string | null;
  evidenceWeighed: string[];
  notWeighed: string[];
  changes: { evidenceIds: string[]; agentId: string; before: string; after: string }[];
  sources: Source[];
  absent: { agentId: string; reason: string }[];
  caveats: string[];
  cost: { dollars: number; tokens: number; unpricedTokens: number };
}

/** What the events do not say about a debate. */
export interface Heading {
  debateId: string;
  question: string;
  starter: string;
  /** Null when the council was convened for the question. */
  council: string | null;
  outcome: string | null;
}

export interface DebateSummary {
  debateId: string;
  question: string;
  status: "running" | "complete" | "stopped" | "failed";
  council: string | null;
  recommendation: string | null;
  outcome: string | null;
  createdAt: string;
}

export interface Member {
  name: string;
  role: string;
  perspective: string;
  weight: number;
  model?: string;
}

export interface Council {
  id: string;
  name: string;
  topic: string;
  votingMethod: string;
  members: Member[];
  /** The members, in the same order, as a debate would seat them. */
  agents: Agent[];
}

export interface Preset {
  key: string;
  title: string;
  summary: string;
}

export interface Role {
  key: string;
  title: string;
  focus: string;
}

/** A command's answer. `text` is Markdown, and the rest is plain. */
export interface View {
  title: string;
  text: string;
  fields: { title: string; text: string }[];
  footer: string;
  buttons: ViewButton[];
}

export interface ViewButton {
  label: string;
  command: string;
  options: Record<string, string>;
  style: "plain" | "primary" | "danger";
}
