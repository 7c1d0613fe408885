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
  | Cap
  | Change
  | Check
  | CheckKind
  | Comparison
  | ConfidenceChange
  | Cost
  | CouncilPage
  | DailyTotal
  | DebateCost
  | DebateExport
  | DebatePage
  | DebateRecord
  | DebateStarted
  | DebateSummary
  | Decision
  | Disagreement
  | Document
  | DocumentPage
  | DollarCaps
  | DraftMessage
  | DueReview
  | Evidence
  | EvidenceAccount
  | EvidenceStatus
  | EvidenceTaken
  | Figure
  | Identity
  | LonePoint
  | Member
  | MemberVote
  | NamedError
  | Origin
  | Outcome
  | Owner
  | PeoplesBallot
  | Phase
  | Preset
  | PresetMember
  | Question
  | QuoteStatus
  | Refusal
  | ReplyKind
  | ReplyTaken
  | Result
  | Review
  | ReviewPage
  | Role
  | RoleLibrary
  | Scope
  | Searching
  | SeatedCouncil
  | Share
  | Side
  | Source
  | Stance
  | Status
  | Tally
  | Turn
  | UsageReport
  | View
  | ViewButton
  | ViewField
  | ViewFile
  | Vote
  | Voting
  | WebPage
  | Who
  | WorkspaceSettings
  | AgentAbsent
  | AgentDebate
  | AgentReply
  | AgentThinking
  | AgentTurn
  | BallotOpened
  | BriefPoint
  | BriefSection
  | CheckDone
  | CheckWithdrawn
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
  | WordsErased
  | DebateEvent;
/**
 * The temperament behind a role. It steers which side a member gets, and a template's vote.
 */
export type BaseRole = "analyst" | "critic" | "optimist" | "pessimist" | "domain_expert" | "devil_advocate";
export type Voting = "majority" | "unanimous" | "weighted" | "confidence";
export type Result = "decided" | "tied" | "no_decision";
export type EvidenceStatus = "waiting" | "weighed" | "before_answers" | "unreadable" | "too_late" | "withdrawn";
export type QuoteStatus = "verified" | "unverified" | "own_knowledge";
export type Origin = "computed" | "quoted" | "assumed";
export type CheckKind = "compute" | "search" | "read";
/**
 * A debate's total and its visitors' part are for its life. The others are for a UTC day.
 */
export type Scope = "debate" | "visitors" | "person" | "guests" | "workspace" | "installation";
export type Phase = "RECEIVED" | "DISPATCHED" | "DELIBERATING" | "SYNTHESIZING" | "COMPLETE" | "STOPPED" | "FAILED";
/**
 * In an event, what it was at that moment.
 */
export type EvidenceStatus1 = "waiting" | "weighed" | "before_answers" | "unreadable" | "too_late" | "withdrawn";
export type Stance = "affirm" | "critique" | "revise";
export type Outcome = "approved" | "rejected" | "tied" | "no_decision";
export type Status = "running" | "complete" | "stopped" | "failed";
export type ReplyKind = "evidence" | "question" | "request" | "chatter" | "pause";
/**
 * Where debates may search the web, which sends their queries out.
 */
export type Searching = "public" | "everywhere" | "off";
export type Who = "everyone" | "starter" | "admins";
/**
 * In an event, what it was at that moment.
 */
export type EvidenceStatus2 = "waiting" | "weighed" | "before_answers" | "unreadable" | "too_late" | "withdrawn";
/**
 * In an event, what it was at that moment.
 */
export type EvidenceStatus3 = "waiting" | "weighed" | "before_answers" | "unreadable" | "too_late" | "withdrawn";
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
  | WordsErased
  | CheckDone
  | CheckWithdrawn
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
  terms: string[];
  comparison: Comparison | null;
  reasons: string[];
  working: string[];
  lonePoint: LonePoint | null;
  draft: DraftMessage | null;
  /**
   * The sentence to show beside a brief that templates wrote.
   */
  demonstration: string | null;
  tally: Tally;
  /**
   * Null if nobody backed an option.
   */
  peoplesBallot: PeoplesBallot | null;
  openingAnswer: string | null;
  /**
   * How many of the winner's voters held it in their blind openings.
   */
  alignedAtStart: number | null;
  sameModel: boolean;
  ballots: Ballot[];
  disagreements: Disagreement[];
  risks: string[];
  nextSteps: string[];
  wouldChange: string[];
  departsFrom: string | null;
  evidenceWeighed: string[];
  notWeighed: string[];
  evidence: EvidenceAccount[];
  /**
   * What it rested on that has since been withdrawn or corrected.
   */
  outdatedBy: string[];
  changes: Change[];
  confidenceChanges: ConfidenceChange[];
  sources: Source[];
  /**
   * The ids of the checks that it rests on.
   */
  checks: string[];
  figures: Figure[];
  absent: Absence[];
  caveats: string[];
  cost: Cost;
}
export interface Comparison {
  columns: string[];
  /**
   * Each is a heading, then a cell for each column.
   */
  rows: string[][];
}
export interface LonePoint {
  agentId: string;
  text: string;
}
export interface DraftMessage {
  title: string;
  text: string;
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
/**
 * The votes that people cast before a brief. They are no part of its tally.
 */
export interface PeoplesBallot {
  votes: {
    [k: string]: number;
  };
  /**
   * Whether they prefer another option to the council's.
   */
  differs: boolean;
}
export interface Disagreement {
  issue: string;
  sides: Side[];
}
export interface Side {
  position: string;
  agentIds: string[];
}
export interface EvidenceAccount {
  evidenceId: string;
  status: EvidenceStatus;
  /**
   * What it did to the figures, the terms or the plan.
   */
  effect: string | null;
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
/**
 * How sure a member was before and after some evidence, of an answer that it kept.
 */
export interface ConfidenceChange {
  evidenceIds: string[];
  agentId: string;
  before: number;
  after: number;
}
export interface Source {
  title: string;
  quote: string;
  standing: QuoteStatus;
}
/**
 * A figure of a brief. `source` is the check, evidence or document that has it, if any does.
 */
export interface Figure {
  text: string;
  origin: Origin;
  source: string;
}
export interface Cost {
  dollars: number;
  tokens: number;
  unpricedTokens: number;
}
/**
 * It is reached at either amount.
 */
export interface Cap {
  dollars: number;
  unpricedTokens: number;
}
/**
 * A calculation or a look-up. It has either a `result` or an `error`.
 */
export interface Check {
  checkId: string;
  kind: CheckKind;
  request: string;
  result?: string | null;
  error?: string | null;
  /**
   * What it found, as one line of Markdown. The wording may change.
   */
  line: string;
  /**
   * Its code or its sources, as Markdown.
   */
  workings: string;
  pages: WebPage[];
  /**
   * The member that asked for it, if one did.
   */
  agentId: string | null;
}
export interface WebPage {
  title: string;
  url: string;
  date: string;
  text: string;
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
/**
 * What has been spent since midnight UTC.
 */
export interface DailyTotal {
  scope: Scope;
  cost: Cost;
  cap: Cap;
}
export interface DebateCost {
  debateId: string;
  question: string;
  createdAt: string;
  cost: Cost;
}
export interface DebateExport {
  debateId: string;
  state: Phase;
  /**
   * Why it stopped or failed.
   */
  reason: string | null;
  question: string;
  /**
   * The code of the language that it is held in, such as `es`. Until the question has been framed, it is the server's.
   */
  language: string;
  starter: string;
  /**
   * Null when the council was convened for the question.
   */
  council: string | null;
  createdAt: string;
  agents: Agent[];
  options: string[];
  evidence: Evidence[];
  checks: Check[];
  /**
   * What proved right, once someone has recorded it.
   */
  outcome: string | null;
  decision: Decision;
  brief?: Brief | null;
  /**
   * The turns that stand.
   */
  transcript: Turn[];
  /**
   * What it asked before anyone argued.
   */
  moderatorQuestions: string[];
  /**
   * What people asked the members.
   */
  questions: Question[];
  /**
   * The votes that drew on the debate.
   */
  votes: Vote[];
}
export interface Evidence {
  evidenceId: string;
  author: string;
  text: string;
  attachments: Attachment[];
  withdrawn: boolean;
  status: EvidenceStatus1;
  mayOutdate?: string[] | null;
}
/**
 * What was recorded with `decide` and `review`.
 */
export interface Decision {
  chosen: string | null;
  owner: Owner | null;
  review: Review | null;
  /**
   * The review has come: `outcome` or `later` answers it.
   */
  awaitsOutcome: boolean;
}
export interface Owner {
  name: string;
  accepted: boolean;
}
/**
 * When people are asked how a decision turned out. It is null once they have answered.
 */
export interface Review {
  at: string;
  /**
   * As YYYY-MM-DD, in `zone`.
   */
  day: string;
  zone: string;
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
/**
 * A person's question or request, with the council's answer in Markdown.
 */
export interface Question {
  author: string;
  /**
   * Null when the synthesizer answered.
   */
  agentId: string | null;
  question: string;
  answer: string;
}
/**
 * A vote on a proposal. Its outcome and margin are null unless it was decided.
 */
export interface Vote {
  voteId: string;
  proposal: string;
  votingMethod: Voting;
  votes: MemberVote[];
  outcome: Outcome | null;
  margin: number | null;
  /**
   * Heads for each choice, counted apart.
   */
  peoplesVotes: {
    [k: string]: number;
  };
}
export interface MemberVote {
  memberName: string;
  role: string;
  vote: string;
  weight: number;
  reason: string;
  absent: boolean;
}
export interface DebatePage {
  debates: DebateSummary[];
  /**
   * Others that are close to a search in meaning, if it has one page.
   */
  related: DebateSummary[];
  /**
   * Some are not indexed yet, and were searched only by question and verdict.
   */
  partial: boolean;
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
  chosen: string | null;
  owner: Owner | null;
  review: Review | null;
  createdAt: string;
}
export interface DebateRecord {
  debateId: string;
  state: Phase;
  /**
   * Why it stopped or failed.
   */
  reason: string | null;
  question: string;
  /**
   * The code of the language that it is held in, such as `es`. Until the question has been framed, it is the server's.
   */
  language: string;
  starter: string;
  /**
   * Null when the council was convened for the question.
   */
  council: string | null;
  createdAt: string;
  agents: Agent[];
  options: string[];
  evidence: Evidence[];
  checks: Check[];
  /**
   * What proved right, once someone has recorded it.
   */
  outcome: string | null;
  decision: Decision;
  brief?: Brief | null;
  /**
   * The votes that drew on the debate.
   */
  votes: Vote[];
  /**
   * `outcome` or `later` answers it.
   */
  reviewIsDue: boolean;
}
export interface DebateStarted {
  debateId: string;
}
export interface Document {
  id: string;
  title: string;
  author: string;
  passages: number;
  addedAt: string;
}
export interface DocumentPage {
  documents: Document[];
  /**
   * Null on the last page.
   */
  nextOffset: number | null;
}
export interface DollarCaps {
  debate: number;
  person: number;
  workspace: number;
}
/**
 * What it takes to ask how a decision turned out.
 */
export interface DueReview {
  debate: DebateSummary;
  options: string[];
  wouldChange: string[];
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
   * The code of the language that this caller is answered in.
   */
  language: string;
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
export interface ReviewPage {
  debates: DebateSummary[];
  /**
   * Others that are close to a search in meaning, if it has one page.
   */
  related: DebateSummary[];
  /**
   * Some are not indexed yet, and were searched only by question and verdict.
   */
  partial: boolean;
  /**
   * Null on the last page.
   */
  nextOffset: number | null;
  /**
   * The first few of `debates` whose day has come.
   */
  due: DueReview[];
}
export interface Role {
  key: string;
  title: string;
  base: BaseRole;
  emoji: string;
  focus: string;
  brief: string;
  styleAfter: string | null;
  custom: boolean;
}
export interface RoleLibrary {
  roles: Role[];
  presets: Preset[];
}
export interface Share {
  name: string;
  cost: Cost;
}
export interface UsageReport {
  today: DailyTotal[];
  debateCap: Cap;
  /**
   * How far back the shares go. Each list has the dearest first.
   */
  days: number;
  byModel: Share[];
  byStep: Share[];
  byPerson: Share[];
  /**
   * Newest first.
   */
  debates: DebateCost[];
  /**
   * Of the next debates. Null on the last page.
   */
  nextOffset: number | null;
}
/**
 * A command's answer. Each `text` is Markdown, and the rest is plain.
 *
 * `warnings` repeat, by themselves, the doubts that `text` has about a change to a council.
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
  warnings?: string[] | null;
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
/**
 * What is in force. `config` changes it.
 */
export interface WorkspaceSettings {
  starters: Who;
  evidence: Who;
  /**
   * Where the council may sit. Empty allows all.
   */
  channels: string[];
  pace: number;
  caps: DollarCaps;
  highestCaps: DollarCaps1;
  /**
   * 0 keeps debates for ever.
   */
  keepDays: number;
  /**
   * Null when no search provider is set up.
   */
  search: Searching | null;
  language: string;
  /**
   * What each calls itself, by its code.
   */
  languages: {
    [k: string]: string;
  };
}
/**
 * What the operator allows.
 */
export interface DollarCaps1 {
  debate: number;
  person: number;
  workspace: number;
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
export interface CheckDone {
  type: "check:done";
  debateId: string;
  seq: number;
  checkId: string;
  kind: CheckKind;
  request: string;
  result?: string | null;
  error?: string | null;
  /**
   * What it found, as one line of Markdown. The wording may change.
   */
  line: string;
  /**
   * Its code or its sources, as Markdown.
   */
  workings: string;
  pages: WebPage[];
  /**
   * The member that asked for it, if one did.
   */
  agentId: string | null;
}
/**
 * It went with the evidence or the question that it rested on.
 */
export interface CheckWithdrawn {
  type: "check:withdrawn";
  debateId: string;
  seq: number;
  checkId: string;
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
  notices: string[];
  support: string;
  sameModel: string;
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
  status: EvidenceStatus2;
  mayOutdate?: string[] | null;
  worded?: WordedBrief | null;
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
  status: EvidenceStatus3;
  mayOutdate?: string[] | null;
  worded?: WordedBrief | null;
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
  /**
   * In a frame, what people can `back`.
   */
  options: string[];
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
  /**
   * Who is to speak, which may not be every member.
   */
  agentIds: string[];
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
  /**
   * Where the council leans now, in Markdown.
   */
  lean: string | null;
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
/**
 * Earlier events have lost words. Whoever keeps them should read them again from the start.
 */
export interface WordsErased {
  type: "words:erased";
  debateId: string;
  seq: number;
}
