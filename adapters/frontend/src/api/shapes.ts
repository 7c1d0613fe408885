// Generated from the server's OpenAPI document by `make room`. Do not edit.

export type AnyShape =
  | Absence
  | ActionAnswer
  | ActionMetadata
  | Agent
  | Attachment
  | Ballot
  | BaseRole
  | Brief
  | Change
  | Cost
  | CouncilPage
  | Debate
  | DebateExport
  | DebatePage
  | DebateStarted
  | DebateSummary
  | Disagreement
  | Evidence
  | EvidenceTaken
  | Identity
  | Member
  | NamedError
  | Phase
  | Preset
  | PresetMember
  | QuoteStatus
  | Refusal
  | ReplyKind
  | ReplyTaken
  | Result
  | Role
  | RoleLibrary
  | SeatedCouncil
  | Side
  | Source
  | Stance
  | Status
  | Tally
  | Turn
  | View
  | ViewButton
  | ViewField
  | ViewFile
  | Voting
  | AgentAbsent
  | AgentDebate
  | AgentReply
  | AgentThinking
  | AgentTurn
  | BallotOpened
  | BriefPoint
  | BriefSection
  | CouncilAnswer
  | CouncilConfidence
  | CouncilDrafting
  | CouncilSeated
  | EvidenceAdded
  | EvidenceChanged
  | ModeratorAsked
  | ModeratorNote
  | RoundClosed
  | RoundHeld
  | RoundOpened
  | RoundReviewed
  | RoundWithdrawn
  | SessionPaused
  | SessionQueued
  | SessionResumed
  | SessionState
  | WordedBrief
  | DebateEvent;
/**
 * The temperament behind a role. It steers which side a member gets, and a template's vote.
 */
export type BaseRole = "analyst" | "critic" | "optimist" | "pessimist" | "domain_expert" | "devil_advocate";
export type Voting = "majority" | "unanimous" | "weighted" | "confidence";
export type Result = "decided" | "tied" | "no_decision";
export type QuoteStatus = "verified" | "unverified" | "own_knowledge";
export type Phase = "RECEIVED" | "DISPATCHED" | "DELIBERATING" | "SYNTHESIZING" | "COMPLETE" | "STOPPED" | "FAILED";
export type Stance = "affirm" | "critique" | "revise";
export type Status = "running" | "complete" | "stopped" | "failed";
export type ReplyKind = "evidence" | "question" | "request" | "chatter" | "pause";
export type DebateEvent =
  | SessionState
  | SessionQueued
  | CouncilSeated
  | ModeratorNote
  | ModeratorAsked
  | SessionResumed
  | RoundOpened
  | AgentThinking
  | AgentTurn
  | AgentDebate
  | AgentAbsent
  | AgentReply
  | EvidenceAdded
  | EvidenceChanged
  | RoundWithdrawn
  | RoundHeld
  | SessionPaused
  | RoundClosed
  | RoundReviewed
  | CouncilConfidence
  | BallotOpened
  | CouncilDrafting
  | CouncilAnswer;

export interface Absence {
  agentId: string;
  reason: string;
}
/**
 * Every string in it is HTML-escaped.
 */
export interface ActionAnswer {
  result: string;
  metadata: ActionMetadata;
}
/**
 * A success has `action`, and that action's own fields. A failure has an `error` code.
 */
export interface ActionMetadata {
  success: boolean;
  [k: string]: unknown;
}
/**
 * A member as a debate seats it.
 */
export interface Agent {
  id: string;
  name: string;
  role: string;
  perspective: string;
  weight: number;
  /**
   * Null when it speaks from templates.
   */
  model: string | null;
  emoji: string;
  colour: string;
  styleAfter: string | null;
}
export interface Attachment {
  name: string;
  read: boolean;
  problem: string | null;
}
export interface Ballot {
  agentId: string;
  /**
   * Null abstains.
   */
  choice: string | null;
  confidence: number;
  weight: number;
  reason: string;
  error: NamedError | null;
}
/**
 * An error that a critic found in this member's turn.
 */
export interface NamedError {
  agentId: string;
  text: string;
}
export interface Brief {
  recommendation: string;
  summary: string;
  /**
   * The sentence to show beside a brief that templates wrote.
   */
  demonstration: string | null;
  tally: Tally;
  openingAnswer: string | null;
  ballots: Ballot[];
  disagreements: Disagreement[];
  risks: string[];
  nextSteps: string[];
  wouldChange: string[];
  departsFrom: string | null;
  evidenceWeighed: string[];
  notWeighed: string[];
  changes: Change[];
  sources: Source[];
  absent: Absence[];
  caveats: string[];
  cost: Cost;
}
export interface Tally {
  votingMethod: Voting;
  outcome: Result;
  winner: string | null;
  votes: {
    [k: string]: number;
  };
  scores: {
    [k: string]: number;
  };
  voters: number;
  abstained: number;
  aligned: number;
  /**
   * The top share of the score: agreement, and not a chance of being right.
   */
  support: number;
  chance: number | null;
  knownOutcomes: number;
}
export interface Disagreement {
  issue: string;
  sides: Side[];
}
export interface Side {
  position: string;
  agentIds: string[];
}
/**
 * A member's answer before and after some evidence.
 */
export interface Change {
  evidenceIds: string[];
  agentId: string;
  before: string;
  after: string;
}
export interface Source {
  title: string;
  quote: string;
  standing: QuoteStatus;
}
export interface Cost {
  dollars: number;
  tokens: number;
  unpricedTokens: number;
}
export interface CouncilPage {
  councils: SeatedCouncil[];
  /**
   * Null on the last page.
   */
  nextOffset: number | null;
  currentId: string | null;
}
export interface SeatedCouncil {
  id: string;
  name: string;
  topic: string;
  votingMethod: Voting;
  members: Member[];
  createdAt: string;
  /**
   * The members, in the same order, as a debate would seat them.
   */
  agents: Agent[];
}
export interface Member {
  name: string;
  role: string;
  perspective: string;
  weight: number;
  model?: string | null;
  avatar?: string | null;
}
export interface Debate {
  debateId: string;
  state: Phase;
  /**
   * Why it stopped or failed.
   */
  reason: string | null;
  question: string;
  starter: string;
  /**
   * Null when the council was convened for the question.
   */
  council: string | null;
  createdAt: string;
  agents: Agent[];
  options: string[];
  evidence: Evidence[];
  /**
   * What proved right, once someone has recorded it.
   */
  outcome: string | null;
  brief?: Brief | null;
}
export interface Evidence {
  evidenceId: string;
  author: string;
  text: string;
  attachments: Attachment[];
  withdrawn: boolean;
}
export interface DebateExport {
  debateId: string;
  state: Phase;
  /**
   * Why it stopped or failed.
   */
  reason: string | null;
  question: string;
  starter: string;
  /**
   * Null when the council was convened for the question.
   */
  council: string | null;
  createdAt: string;
  agents: Agent[];
  options: string[];
  evidence: Evidence[];
  /**
   * What proved right, once someone has recorded it.
   */
  outcome: string | null;
  brief?: Brief | null;
  /**
   * The turns that stand.
   */
  transcript: Turn[];
}
export interface Turn {
  agent_id: string;
  round: number;
  reasoning: string;
  answer: string;
  confidence: number;
  critique_of: string[];
  stance: Stance | null;
  sources: Source[];
  tokens_used: number;
  latency_ms: number;
  model: string | null;
  passed: boolean;
  changed_by: string;
  probe_answer: string;
  question: string;
}
export interface DebatePage {
  debates: DebateSummary[];
  /**
   * Null on the last page.
   */
  nextOffset: number | null;
}
export interface DebateSummary {
  debateId: string;
  question: string;
  status: Status;
  council: string | null;
  recommendation: string | null;
  outcome: string | null;
  createdAt: string;
}
export interface DebateStarted {
  debateId: string;
}
export interface EvidenceTaken {
  debateId: string;
  evidenceId: string;
}
/**
 * Whose a token is, and what it opens.
 */
export interface Identity {
  workspace: string;
  name: string;
  /**
   * The one debate that a room link's token opens.
   */
  debateId: string | null;
  /**
   * With no model configured, the sentence to show beside what the templates say.
   */
  demonstration: string | null;
  expiresAt: string;
}
export interface Preset {
  key: string;
  title: string;
  summary: string;
  members: PresetMember[];
}
export interface PresetMember {
  name: string;
  role: string;
  perspective: string;
}
/**
 * A stable code, and a message that names the cause and the fix.
 */
export interface Refusal {
  error: string;
  message: string;
}
export interface ReplyTaken {
  debateId: string;
  kind: ReplyKind;
}
export interface Role {
  key: string;
  title: string;
  base: BaseRole;
  emoji: string;
  focus: string;
  styleAfter: string | null;
  custom: boolean;
}
export interface RoleLibrary {
  roles: Role[];
  presets: Preset[];
}
/**
 * A command's answer. Each `text` is Markdown, and the rest is plain.
 */
export interface View {
  text: string;
  title: string;
  fields: ViewField[];
  footer: string;
  buttons: ViewButton[];
  file: ViewFile | null;
  /**
   * Nothing has been done yet, and the first button confirms.
   */
  asks: boolean;
  debateId: string | null;
}
export interface ViewField {
  title: string;
  text: string;
}
/**
 * To press it, post its `options` to its `command`.
 */
export interface ViewButton {
  label: string;
  command: string;
  options: {
    [k: string]: string;
  };
  style: "plain" | "primary" | "danger";
}
export interface ViewFile {
  name: string;
  mediaType: string;
  content: string;
}
export interface AgentAbsent {
  type: "agent:absent";
  debateId: string;
  seq: number;
  agentId: string;
  round: number;
  /**
   * Whether it missed the ballot, and not the round.
   */
  ballot: boolean;
  reason: string;
}
/**
 * The one new point of the turn before it.
 */
export interface AgentDebate {
  type: "agent:debate";
  debateId: string;
  seq: number;
  agentId: string;
  stance: Stance;
  critique: string;
}
/**
 * A member's answer to a person's question, or what the synthesizer wrote for a request.
 */
export interface AgentReply {
  type: "agent:reply";
  debateId: string;
  seq: number;
  agentId: string;
  author: string;
  question: string;
  text: string;
}
export interface AgentThinking {
  type: "agent:thinking";
  debateId: string;
  /**
   * Whether it replaces the pieces before it. Otherwise it is appended to them.
   */
  fromStart: boolean;
  agentId: string;
  round: number;
  reasoning: string;
}
export interface AgentTurn {
  type: "agent:turn";
  debateId: string;
  seq: number;
  agent_id: string;
  round: number;
  reasoning: string;
  answer: string;
  confidence: number;
  critique_of: string[];
  stance: Stance | null;
  sources: Source[];
  tokens_used: number;
  latency_ms: number;
  model: string | null;
  passed: boolean;
  changed_by: string;
  probe_answer: string;
  question: string;
}
export interface BallotOpened {
  type: "ballot:opened";
  debateId: string;
  seq: number;
  evidenceIds: string[];
}
/**
 * One item of a section. Its words are Markdown, and read as `lead: text detail`.
 */
export interface BriefPoint {
  lead: string;
  text: string;
  detail: string;
  note: string;
  agentIds: string[];
  /**
   * An option's part of the whole score, 0 to 1.
   */
  share: number | null;
  points: BriefPoint[];
}
export interface BriefSection {
  key: string;
  title: string;
  layout: "lines" | "bullets" | "numbers";
  points: BriefPoint[];
  note: string;
}
export interface CouncilAnswer {
  type: "council:answer";
  debateId: string;
  seq: number;
  text: string;
  confidence: number;
  contributingAgents: string[];
  brief: Brief;
  worded: WordedBrief;
}
/**
 * The brief in the words that chat shows, for a page to lay out. The wording may change.
 */
export interface WordedBrief {
  heading: string;
  support: string;
  sections: BriefSection[];
  footer: string;
}
export interface CouncilConfidence {
  type: "council:confidence";
  debateId: string;
  seq: number;
  score: number;
  agentsAligned: number;
}
export interface CouncilDrafting {
  type: "council:drafting";
  debateId: string;
  /**
   * Whether it replaces the pieces before it. Otherwise it is appended to them.
   */
  fromStart: boolean;
  text: string;
}
export interface CouncilSeated {
  type: "council:seated";
  debateId: string;
  seq: number;
  agents: Agent[];
}
export interface EvidenceAdded {
  type: "evidence:added";
  debateId: string;
  seq: number;
  evidenceId: string;
  author: string;
  text: string;
  attachments: Attachment[];
  withdrawn: boolean;
}
/**
 * Its files have been read, or it was corrected or withdrawn.
 */
export interface EvidenceChanged {
  type: "evidence:changed";
  debateId: string;
  seq: number;
  evidenceId: string;
  author: string;
  text: string;
  attachments: Attachment[];
  withdrawn: boolean;
}
/**
 * A paced debate waits for answers, which are given as evidence, or for `continue`.
 */
export interface ModeratorAsked {
  type: "moderator:asked";
  debateId: string;
  seq: number;
  questions: string[];
}
export interface ModeratorNote {
  type: "moderator:note";
  debateId: string;
  seq: number;
  kind: "frame" | "assignment" | "cross_examine" | "repetition" | "probe" | "off_topic";
  text: string;
  agentIds: string[];
}
export interface RoundClosed {
  type: "round:closed";
  debateId: string;
  seq: number;
  round: number;
}
/**
 * A paced round stays open for evidence.
 */
export interface RoundHeld {
  type: "round:held";
  debateId: string;
  seq: number;
  round: number;
  paused: boolean;
}
export interface RoundOpened {
  type: "round:opened" | "round:restarted";
  debateId: string;
  seq: number;
  round: number;
  /**
   * What was added, corrected or withdrawn since the round before.
   */
  evidenceIds: string[];
}
export interface RoundReviewed {
  type: "round:reviewed";
  debateId: string;
  seq: number;
  round: number;
  options: string[];
  /**
   * The option that each member holds. The undecided are left out.
   */
  positions: {
    [k: string]: string;
  };
  crux: string;
}
/**
 * The turns that the round has had so far no longer stand.
 */
export interface RoundWithdrawn {
  type: "round:withdrawn";
  debateId: string;
  seq: number;
  round: number;
}
/**
 * Someone has paused the debate in the middle of a step, or that pause has ended.
 */
export interface SessionPaused {
  type: "session:paused";
  debateId: string;
  seq: number;
  paused: boolean;
}
/**
 * The workspace has `limit` debates running, and this one waits.
 */
export interface SessionQueued {
  type: "session:queued";
  debateId: string;
  seq: number;
  limit: number;
}
/**
 * It no longer waits for answers.
 */
export interface SessionResumed {
  type: "session:resumed";
  debateId: string;
  seq: number;
}
/**
 * `reason` says why it stopped or failed.
 */
export interface SessionState {
  type: "session:state";
  debateId: string;
  seq: number;
  state: Phase;
  reason?: string | null;
}
