import { useState } from "react";
import { readSettings, runCommand } from "../api/routes";
import type { WorkspaceSettings } from "../api/shapes";
import { CommandButton } from "../forms/CommandButton";
import { type Choice, Field } from "../forms/Field";
import { Button } from "../ui/Button";
import { Problem } from "../ui/Problem";
import { useLoaded } from "../ui/useLoaded";
import { useTask } from "../ui/useTask";
import { t } from "../words/page";
import { PANEL, Part } from "./Listing";
import { Page } from "./Page";

const FIELDS = `${PANEL} grid items-end gap-4 p-4 sm:auto-cols-fr sm:grid-flow-col`;

export function SettingsPage() {
  const { value, problem, reload } = useLoaded(readSettings);
  return (
    <Page title={t("CONFIG.title")} lead={t("UI.settings_lead")}>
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

  const everyone = { value: "everyone", label: t("UI.everyone") };
  const starter = { value: "starter", label: t("UI.starter") };
  const admins = { value: "admins", label: t("UI.admins") };
  const searching = [
    { value: "public", label: t("UI.search_public") },
    { value: "everywhere", label: t("UI.search_all") },
    { value: "off", label: t("UI.search_none") },
  ];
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
      <Part title={t("UI.who")}>
        <div className={FIELDS}>
          {field("starters", t("UI.who_starts"), settings.starters, [everyone, admins])}
          {field("evidence", t("UI.who_adds"), settings.evidence, [everyone, starter, admins])}
        </div>
        {channels.length > 0 && (
          <div className="flex flex-wrap items-center justify-between gap-2 text-[13px] text-soft">
            <p>{t("UI.only_channels", { count: channels.length })}</p>
            <CommandButton command="config" options={{ channels: "everywhere" }} onDone={onSaved}>
              {t("UI.allow_channels")}
            </CommandButton>
          </div>
        )}
      </Part>
      <Part title={t("UI.caps")}>
        <div className={FIELDS}>
          {field("debate_cap", t("UI.cap_debate", { most: highestCaps.debate }), caps.debate)}
          {field("person_cap", t("UI.cap_person", { most: highestCaps.person }), caps.person)}
          {field(
            "server_cap",
            t("UI.cap_workspace", { most: highestCaps.workspace }),
            caps.workspace,
          )}
        </div>
      </Part>
      <Part title={t("UI.page_debates")}>
        <div className={FIELDS}>
          {field("pace", t("UI.pace"), settings.pace)}
          {field("keep_days", t("UI.keep_days"), settings.keepDays)}
          {search && field("search", t("UI.which_search"), search, searching)}
        </div>
        {erases && <p className="text-[13px] text-gold">⚠ {t("UI.will_erase", { days })}</p>}
        {!search && <p className="text-xs text-dim">{t("UI.no_search")}</p>}
      </Part>
      <Part title={t("UI.language")}>
        <div className={FIELDS}>
          {field("language", t("UI.public_language"), settings.language, languages)}
        </div>
      </Part>
      <Problem message={problem} />
      <div className="flex items-center justify-end gap-3">
        <p role="status" className="text-soft">
          {saved && t("CONFIG.saved")}
        </p>
        <Button type="submit" tone="primary" busy={busy} className="min-h-10 px-4">
          {t("UI.save")}
        </Button>
      </div>
    </form>
  );
}
