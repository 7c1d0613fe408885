import type { Heading } from "../api/routes";
import { BriefBlock } from "../brief/BriefBlock";
import { type Debate, type Entry, isRunning, latestClosing, optionsOf } from "../debate/state";
import { useDebate, useDebateWords, useIsGuest } from "../debate/store";
import { BackOption } from "../decisions/BackOption";
import { isInternal, useInternalDebate } from "../room/useInternalDebate";
import type { Words } from "../words/words";
import { Checks } from "./Checks";
import { EvidenceMessage } from "./EvidenceMessage";
import { FeedEnd } from "./FeedEnd";
import { Divider, ModeratorNote, PersonMessage } from "./messages";
import { ReplyExchange } from "./ReplyExchange";
import { RoundBlock } from "./RoundBlock";
import { VoteRecord } from "./VoteRecord";

export function Feed({ heading }: { heading: Heading }) {
  const t = useDebateWords();
  const debate = useDebate();
  const [internal] = useInternalDebate();
  const options = optionsOf(debate);
  const mayBack = !useIsGuest() && isRunning(debate) && options.length > 0;
  return (
    <>
      <PersonMessage label={<bdi>{heading.starter}</bdi>}>
        <p
          className="font-serif text-xl leading-snug whitespace-pre-wrap text-white"
          dir="auto"
          lang={heading.language}
        >
          {heading.question}
        </p>
      </PersonMessage>
      <div className="space-y-4 empty:hidden print:hidden">
        {internal && debate.frame && <ModeratorNote text={debate.frame} />}
        {!internal && <p className="text-[13px] text-dim italic">{t("UI.hidden")}</p>}
      </div>
      {debate.entries
        .filter((entry) => internal || !isInternal(entry))
        .map((entry) => (
          <div
            key={entry.key}
            className={entry === latestClosing(debate) ? "" : "empty:hidden print:hidden"}
          >
            <Item {...{ entry, debate, heading }} />
          </div>
        ))}
      <FeedEnd debate={debate} debateId={heading.debateId} />
      {heading.votes.length > 0 && (
        <section aria-label={t("SECTION.votes")} className="space-y-3 print:hidden">
          <Divider>{t("SECTION.votes")}</Divider>
          {heading.votes.map((vote) => (
            <VoteRecord key={vote.voteId} vote={vote} />
          ))}
        </section>
      )}
      {mayBack && <BackOption debate={heading.debateId} options={options} />}
    </>
  );
}

function Item({ entry, debate, heading }: { entry: Entry; debate: Debate; heading: Heading }) {
  const t = useDebateWords();
  switch (entry.kind) {
    case "round":
      return <RoundBlock attempt={entry} evidence={debate.evidence} />;
    case "evidence":
      return <EvidenceMessage id={entry.evidenceId} debate={debate} debateId={heading.debateId} />;
    case "checks":
      return <Checks checks={entry.checks} evidence={Object.values(debate.evidence)} />;
    case "questions":
      return <ModeratorNote text={asked(t, entry.questions)} />;
    case "reply":
      return <ReplyExchange reply={entry.reply} agents={debate.agents} />;
    case "brief":
      return <BriefBlock closing={entry} debate={debate} heading={heading} />;
  }
}

function asked(t: Words, questions: string[]) {
  const numbered = questions.map((question, index) => `${index + 1}. ${question}`);
  return [t("MODERATOR.questions"), ...numbered].join("\n");
}
