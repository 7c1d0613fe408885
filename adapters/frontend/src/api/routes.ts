import { t } from "../words/page";
import { json, type Options, request } from "./request";
import type {
  CouncilPage,
  DebateExport,
  DebatePage,
  DebateRecord,
  DebateStarted,
  DocumentPage,
  EvidenceTaken,
  Identity,
  ReplyTaken,
  ReviewPage,
  RoleLibrary,
  UsageReport,
  View,
  WorkspaceSettings,
} from "./shapes";

/** What the events do not say about a debate. */
export type Heading = Pick<
  DebateRecord,
  | "debateId"
  | "state"
  | "language"
  | "question"
  | "starter"
  | "council"
  | "outcome"
  | "decision"
  | "reviewIsDue"
  | "votes"
>;

export const debatePath = (id: string) => `debates/${encodeURIComponent(id)}`;

export const whoAmI = (token?: string) => json<Identity>("me", { token });

export const listRoles = () => json<RoleLibrary>("roles");

export async function listCouncils() {
  let page = await json<CouncilPage>("councils");
  const councils = page.councils;
  while (page.nextOffset !== null) {
    page = await json<CouncilPage>(`councils?offset=${page.nextOffset}`);
    councils.push(...page.councils);
  }
  return { councils, currentId: page.currentId };
}

export const listDebates = (search = "", offset = 0) =>
  json<DebatePage>(`debates?${new URLSearchParams({ search, offset: String(offset) })}`);

export const listReviews = () => json<ReviewPage>("reviews");

export const listDocuments = (search: string, offset: number) =>
  json<DocumentPage>(`documents?${new URLSearchParams({ search, offset: String(offset) })}`);

export const readUsage = (offset: number) => json<UsageReport>(`usage?offset=${offset}`);

export const readSettings = () => json<WorkspaceSettings>("settings");

/** Returns the answer's id. */
export async function askQuickly(question: string, council: string | undefined, files: File[]) {
  if (files.length > 1) throw new Error(t("UI.quick_one_file"));
  return `${(await runCommand("quick", { question, council, file: files[0] })).debateId}`;
}

export async function readQuickAnswer(debate: string) {
  const [view, { file }] = await Promise.all([
    runCommand("details", { debate }),
    runCommand("export", { debate, format: "json" }),
  ]);
  const { question, language }: DebateExport = JSON.parse(file?.content ?? "{}");
  return { ...view, question, language };
}

export const debateAnswer = (answer: string) =>
  json<DebateStarted>("debates/from-answer", { options: { answer, paced: true } });

export const startDebate = (options: Options) =>
  json<DebateStarted>("debates", { options: { ...options, paced: true } });

export const readHeading = (debate: string, token?: string) =>
  json<Heading>(debatePath(debate), { debate, token });

export const addEvidence = (debate: string, text: string, file?: File[]) =>
  json<EvidenceTaken>(`${debatePath(debate)}/evidence`, { debate, options: { text, file } });

export const sendReply = (debate: string, text: string) =>
  json<ReplyTaken>(`${debatePath(debate)}/replies`, { debate, options: { text } });

/** Each is told the name of every command that succeeds, wherever on the page it was run. */
export const commandWatchers = new Set<(name: string) => Promise<unknown> | undefined>();

export async function runCommand(name: string, options: Options) {
  const view = await json<View>(`commands/${name}`, { options });
  await Promise.allSettled([...commandWatchers].map((watcher) => watcher(name)));
  return view;
}

export async function downloadLog(search: string) {
  const { file, text } = await runCommand("history", {
    format: "csv",
    search: search || undefined,
  });
  if (!file) throw new Error(text);
  save(file.name, new Blob([file.content], { type: file.mediaType }));
}

export async function downloadExport(debate: string, format: "brief" | "markdown" | "json") {
  const response = await request(`${debatePath(debate)}/export?format=${format}`, { debate });
  const name = response.headers.get("Content-Disposition")?.match(/filename="(.+)"/)?.[1] ?? "";
  save(name, await response.blob());
}

function save(name: string, content: Blob) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(content);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
