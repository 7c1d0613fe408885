import { json, type Options, request } from "./request";
import type { Council, DebateSummary, Heading, Preset, Role, View } from "./shapes";

export const debatePath = (id: string) => `debates/${encodeURIComponent(id)}`;

export const whoAmI = () => json<{ demonstration: string | null }>("me");

export const listRoles = () => json<{ roles: Role[]; presets: Preset[] }>("roles");

export async function listCouncils() {
  type Listing = { councils: Council[]; currentId: string | null; nextOffset: number | null };
  let page = await json<Listing>("councils");
  const councils = page.councils;
  while (page.nextOffset !== null) {
    page = await json<Listing>(`councils?offset=${page.nextOffset}`);
    councils.push(...page.councils);
  }
  return { councils, currentId: page.currentId };
}

export const listDebates = (search = "", offset = 0) =>
  json<{ debates: DebateSummary[]; nextOffset: number | null }>(
    `debates?${new URLSearchParams({ search, offset: String(offset) })}`,
  );

export const startDebate = (options: Options) =>
  json<{ debateId: string }>("debates", { options: { ...options, paced: true } });

export const readHeading = (debate: string, token?: string) =>
  json<Heading>(debatePath(debate), { debate, token });

export const addEvidence = (debate: string, text: string, file?: File) =>
  json(`${debatePath(debate)}/evidence`, { debate, options: { text, file } });

export const runCommand = (name: string, options: Options) =>
  json<View>(`commands/${name}`, { options });

export async function downloadExport(debate: string, format: "markdown" | "json") {
  const response = await request(`${debatePath(debate)}/export?format=${format}`, { debate });
  const link = document.createElement("a");
  link.download = response.headers.get("Content-Disposition")?.match(/filename="(.+)"/)?.[1] ?? "";
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
