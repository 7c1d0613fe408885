import { Download, Printer } from "lucide-react";
import type { Heading } from "../api/routes";
import { downloadExport } from "../api/routes";
import { type Closing, type Debate, isRunning, latestClosing, optionsOf } from "../debate/state";
import { useDebateWords, useIsGuest, useSpokenLanguage } from "../debate/store";
import { FollowUp } from "../decisions/FollowUp";
import { Button } from "../ui/Button";
import { Demonstration } from "../ui/Demonstration";
import { Markdown } from "../ui/Markdown";
import { TaskButton } from "../ui/TaskButton";
import { directionOf } from "../words/direction";
import { Sections } from "./Sections";

export const BRIEF_FRAME =
  "rounded-xs border border-accent/30 bg-accent/10 print:border-0 print:bg-transparent";

interface Props {
  closing: Closing;
  debate: Debate;
  heading: Heading;
}

export function BriefBlock({ closing, debate, heading }: Props) {
  const { brief, key } = closing;
  const t = useDebateWords();
  const guest = useIsGuest();
  if (closing !== latestClosing(debate)) {
    return (
      <details className={BRIEF_FRAME}>
        <summary className="px-4 py-2.5 text-soft">
          {t("UI.earlier_brief", { verdict: brief.recommendation })}
        </summary>
        <Text closing={closing} />
      </details>
    );
  }
  const { debateId } = heading;
  return (
    <article
      id={`brief-${key}`}
      aria-label={t("UI.the_brief")}
      className={`${BRIEF_FRAME} scroll-mt-4`}
    >
      <Text closing={closing} />
      <FollowUp
        {...{ heading, brief }}
        options={optionsOf(debate)}
        open={!guest && !isRunning(debate)}
      />
      <div className="flex flex-wrap gap-2 border-t border-line px-4 py-3 sm:px-6 print:hidden">
        <TaskButton icon={Download} task={() => downloadExport(debateId, "brief")}>
          Markdown
        </TaskButton>
        <TaskButton icon={Download} task={() => downloadExport(debateId, "markdown")}>
          {t("UI.with_transcript")}
        </TaskButton>
        <TaskButton icon={Download} task={() => downloadExport(debateId, "json")}>
          JSON
        </TaskButton>
        <Button icon={Printer} onClick={() => print()}>
          {t("UI.print")}
        </Button>
      </div>
    </article>
  );
}

function Text({ closing: { brief, worded } }: { closing: Closing }) {
  const lang = useSpokenLanguage();
  const terms = worded.sections.find((section) => section.key === "terms");
  return (
    // It runs the way that its writer does, though our labels may be in English.
    <div
      dir={directionOf(brief.summary || brief.recommendation)}
      className="space-y-6 p-4 sm:p-6 print:space-y-4 print:p-0"
    >
      <div className="space-y-3">
        {worded.notices.map((notice) => (
          <p key={notice} className="border-s-2 border-gold ps-3 font-semibold text-gold">
            ⚠ <bdi>{notice}</bdi>
          </p>
        ))}
        <p className="caps text-alarm">{worded.heading}</p>
        <h2
          className="font-serif text-3xl leading-tight tracking-tight text-white"
          dir="auto"
          lang={lang}
        >
          {brief.recommendation}
        </h2>
        {brief.demonstration && <Demonstration label={brief.demonstration} />}
        <Markdown text={brief.summary} lang={lang} className="text-[15px]" />
        {terms && (
          <Markdown
            text={[`**${terms.title}**`, ...terms.points.map(({ text }) => `- ${text}`)].join("\n")}
            className="text-[15px]"
          />
        )}
        <p className="text-xs text-soft">
          <strong className="font-semibold" dir="auto">
            {worded.support}
          </strong>
          {worded.sameModel && (
            <span className="block">
              <bdi>{worded.sameModel}</bdi>
            </span>
          )}
        </p>
        {brief.caveats.map((caveat) => (
          <p key={caveat} className="text-gold">
            ⚠ <bdi>{caveat}</bdi>
          </p>
        ))}
      </div>
      <Sections
        sections={worded.sections.filter((section) => section !== terms)}
        decided={brief.tally.winner !== null}
      />
      <p className="text-xs text-dim">
        <bdi>{worded.footer}</bdi>
      </p>
    </div>
  );
}
