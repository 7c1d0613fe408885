import { askQuickly, listCouncils, listDebates, startDebate, whoAmI } from "../api/routes";
import { Field } from "../forms/Field";
import { MessageBox } from "../forms/MessageBox";
import { useDraft } from "../forms/useDraft";
import { go, type Route } from "../session/route";
import { Demonstration } from "../ui/Demonstration";
import { Problem } from "../ui/Problem";
import { useLoaded } from "../ui/useLoaded";
import { t } from "../words/page";
import { DebateList } from "./DebateList";
import { Page } from "./Page";

const CONVENED = "auto";
const QUICK = "quick";
const roundChoices = () => [
  { value: "2", label: t("UI.rounds_two") },
  { value: "1", label: t("UI.rounds_one") },
  { value: "0", label: t("UI.rounds_none") },
  { value: QUICK, label: t("UI.rounds_quick") },
];
const RECENT = 4;

export function AskPage() {
  const me = useLoaded(whoAmI);
  const councils = useLoaded(listCouncils);
  const recent = useLoaded(listDebates).value?.debates.slice(0, RECENT) ?? [];
  const [chosen, choose] = useDraft("council");
  const [chosenRounds, setRounds] = useDraft("rounds");
  const rounds = chosenRounds || "2";
  const named = councils.value?.councils.map(({ id, name }) => ({ value: id, label: name })) ?? [];
  const choices = [{ value: CONVENED, label: t("UI.convene") }, ...named];
  // The chosen one may have been deleted since.
  const stands = councils.value ? choices.some(({ value }) => value === chosen) : chosen !== "";
  const councilId = stands ? chosen : councils.value && (councils.value.currentId ?? CONVENED);
  const empty = councils.value?.councils.find(({ id, members }) => id === councilId && !members[0]);

  async function ask(question: string, file: File[]) {
    const route: Route =
      rounds === QUICK
        ? { page: "answer", answer: await askQuickly(question, councilId, file) }
        : {
            page: "debate",
            debate: (await startDebate({ question, councilId, rounds, file })).debateId,
          };
    choose("");
    setRounds("");
    go(route);
  }

  return (
    <Page title={t("UI.ask_title")} lead={t("UI.ask_lead")}>
      <Problem message={councils.problem} />
      {me.value?.demonstration && <Demonstration label={me.value.demonstration} />}
      <MessageBox
        label={t("UI.your_question")}
        placeholder={t("UI.question_example")}
        action={t("UI.ask")}
        onSend={ask}
        large
      />
      <div className="grid gap-3 sm:grid-cols-2">
        <Field
          label={t("UI.council")}
          choices={choices}
          value={councilId ?? CONVENED}
          onChange={({ target }) => choose(target.value)}
        />
        <Field
          label={t("UI.rounds")}
          choices={roundChoices()}
          value={rounds}
          onChange={({ target }) => setRounds(target.value)}
        />
      </div>
      {empty && (
        <p
          role="status"
          className="rounded-sm border border-gold/30 bg-gold/8 px-3 py-2 text-[13px]"
        >
          {t("UI.empty_council", { council: empty.name })}
        </p>
      )}
      {recent.length > 0 && (
        <section className="pt-6">
          <h2 className="caps mb-2">{t("UI.recent")}</h2>
          <DebateList debates={recent} />
        </section>
      )}
    </Page>
  );
}
