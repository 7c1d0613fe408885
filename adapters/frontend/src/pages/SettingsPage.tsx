import { useState } from "react";
import { readSettings, runCommand } from "../api/routes";
import type { WorkspaceSettings } from "../api/shapes";
import { CommandButton } from "../forms/CommandButton";
import { type Choice, Field } from "../forms/Field";
import { Button } from "../ui/Button";
import { counted } from "../ui/format";
import { Problem } from "../ui/Problem";
import { useLoaded } from "../ui/useLoaded";
import { useTask } from "../ui/useTask";
import { PANEL, Part } from "./Listing";
import { Page } from "./Page";

const EVERYONE = { value: "everyone", label: "Everyone" };
const STARTER = { value: "starter", label: "Whoever started the debate, and admins" };
const ADMINS = { value: "admins", label: "Admins only" };
const SEARCHING = [
  { value: "public", label: "Those of public channels" },
  { value: "everywhere", label: "All of them" },
  { value: "off", label: "None" },
];
const FIELDS = `${PANEL} grid items-end gap-4 p-4 sm:auto-cols-fr sm:grid-flow-col`;

export function SettingsPage() {
  const { value, problem, reload } = useLoaded(readSettings);
  return (
    <Page title="Settings" lead="They hold for this whole workspace, in chat too.">
      <Problem message={problem} />
      {value && <Form settings={value} onSaved={reload} />}
    </Page>
  );
}

function Form({ settings, onSaved }: { settings: WorkspaceSettings; onSaved: () => unknown }) {
  const { caps, highestCaps, channels, search } = settings;
  const languages = Object.entries(settings.languages).map(([value, label]) => ({ value, label }));
  // Only these are sent, so that the rest go on following the installation's defaults.
  const [changes, setChanges] = useState<Record<string, string>>({});
  const [saved, setSaved] = useState(false);
  const { busy, problem, run } = useTask();

  const field = (name: string, label: string, now: string | number, choices?: Choice[]) => (
    <Field
      {...{ name, label, choices }}
      type={choices ? undefined : "number"}
      required
      value={changes[name] ?? String(now)}
      onChange={({ target }) => {
        setChanges({ ...changes, [name]: target.value });
        setSaved(false);
      }}
    />
  );

  async function save() {
    await runCommand("config", changes);
    await onSaved();
    setChanges((now) => (now === changes ? {} : now));
    setSaved(true);
  }

  const days = Number(changes.keep_days);
  const erases = days > 0 && (settings.keepDays === 0 || days < settings.keepDays);
  return (
    <form
      className="space-y-6"
      onSubmit={(event) => {
        event.preventDefault();
        run(save);
      }}
    >
      <Part title="Who may take part">
        <div className={FIELDS}>
          {field("starters", "Who may start debates", settings.starters, [EVERYONE, ADMINS])}
          {field("evidence", "Who may add evidence", settings.evidence, [
            EVERYONE,
            STARTER,
            ADMINS,
          ])}
        </div>
        {channels.length > 0 && (
          <div className="flex flex-wrap items-center justify-between gap-2 text-[13px] text-soft">
            <p>The council may sit in only {counted(channels.length, "channel")}.</p>
            <CommandButton command="config" options={{ channels: "everywhere" }} onDone={onSaved}>
              Allow every channel
            </CommandButton>
          </div>
        )}
      </Part>
      <Part title="Caps, in dollars">
        <div className={FIELDS}>
          {field("debate_cap", `A debate (up to ${highestCaps.debate})`, caps.debate)}
          {field("person_cap", `A person's day (up to ${highestCaps.person})`, caps.person)}
          {field("server_cap", `Everyone's day (up to ${highestCaps.workspace})`, caps.workspace)}
        </div>
      </Part>
      <Part title="Debates">
        <div className={FIELDS}>
          {field("pace", "Seconds between turns", settings.pace)}
          {field("keep_days", "Days to keep them (0 is for ever)", settings.keepDays)}
          {search && field("search", "Which may search the web", search, SEARCHING)}
        </div>
        {erases && (
          <p className="text-[13px] text-gold">
            ⚠ Once you save, debates older than {counted(days, "day")} are erased for good.
          </p>
        )}
        {!search && <p className="text-xs text-dim">Web search is not set up on this server.</p>}
      </Part>
      <Part title="Language">
        <div className={FIELDS}>
          {field("language", "The language of public replies", settings.language, languages)}
        </div>
      </Part>
      <Problem message={problem} />
      <div className="flex items-center justify-end gap-3">
        <p role="status" className="text-soft">
          {saved && "Saved."}
        </p>
        <Button type="submit" tone="primary" busy={busy} className="min-h-10 px-4">
          Save
        </Button>
      </div>
    </form>
  );
}
