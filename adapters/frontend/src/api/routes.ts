import { json, type Options, request } from "./request";
import type {
  CouncilPage,
  Debate,
  DebatePage,
  DebateStarted,
  EvidenceTaken,
  Identity,
  ReplyTaken,
  RoleLibrary,
  View,
} from "./shapes";

/** What the events do not say about a debate. */
export type Heading = Pick<Debate, "debateId" | "question" | "starter" | "council" | "outcome">;

export const debatePath = (id: string) => `debates/${encodeURIComponent(id)}`;

export const whoAmI = () => json<Identity>("me");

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

export const startDebate = (options: Options) =>
  json<DebateStarted>("debates", { options: { ...options, paced: true } });

export const readHeading = (debate: string, token?: string) =>
  json<Heading>(debatePath(debate), { debate, token });

export const addEvidence = (debate: string, text: string, file?: File[]) =>
  json<EvidenceTaken>(`${debatePath(debate)}/evidence`, { debate, options: { text, file } });

export const sendReply = (debate: string, text: string) =>
  json<ReplyTaken>(`${debatePath(debate)}/replies`, { debate, options: { text } });

export const runCommand = (name: string, options: Options) =>
  json<View>(`commands/${name}`, { options });

export async function downloadExport(debate: string, format: "brief" | "markdown" | "json") {
  const response = await request(`${debatePath(debate)}/export?format=${format}`, { debate });
  const link = document.createElement("a");
  link.download = response.headers.get("Content-Disposition")?.match(/filename="(.+)"/)?.[1] ?? "";
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
