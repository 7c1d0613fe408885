import { askQuickly, listCouncils, listDebates, startDebate, whoAmI } from "../api/routes";
import { Field } from "../forms/Field";
import { MessageBox } from "../forms/MessageBox";
import { useDraft } from "../forms/useDraft";
import { go, type Route } from "../session/route";
import { Demonstration } from "../ui/Demonstration";
import { Problem } from "../ui/Problem";
import { useLoaded } from "../ui/useLoaded";
import { DebateList } from "./DebateList";
import { Page } from "./Page";

const CONVENED = { value: "auto", label: "Convene one to fit the question" };
const QUICK = "quick";
const ROUNDS = [
  { value: "2", label: "Up to two" },
  { value: "1", label: "One" },
  { value: "0", label: "None: openings, then the ballot" },
  { value: QUICK, label: "None: a quick answer, with no ballot" },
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
  const choices = [CONVENED, ...named];
  // The chosen one may have been deleted since.
  const stands = councils.value ? choices.some(({ value }) => value === chosen) : chosen !== "";
  const councilId = stands
    ? chosen
    : councils.value && (councils.value.currentId ?? CONVENED.value);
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
    <Page
      title="What should the council decide?"
      lead="Members answer blind, argue, and vote. Add evidence at any time and the round runs again."
    >
      <Problem message={councils.problem} />
      {me.value?.demonstration && <Demonstration label={me.value.demonstration} />}
      <MessageBox
        label="Your question"
        placeholder="Should we rewrite the monolith?"
        action="Ask"
        onSend={ask}
        large
      />
      <div className="grid gap-3 sm:grid-cols-2">
        <Field
          label="Council"
          choices={choices}
          value={councilId ?? CONVENED.value}
          onChange={({ target }) => choose(target.value)}
        />
        <Field
          label="Debate rounds"
          choices={ROUNDS}
          value={rounds}
          onChange={({ target }) => setRounds(target.value)}
        />
      </div>
      {empty && (
        <p
          role="status"
          className="rounded-sm border border-gold/30 bg-gold/8 px-3 py-2 text-[13px]"
        >
          “<bdi>{empty.name}</bdi>” has no members yet, so a council will be convened in its place.
        </p>
      )}
      {recent.length > 0 && (
        <section className="pt-6">
          <h2 className="caps mb-2">Recent debates</h2>
          <DebateList debates={recent} />
        </section>
      )}
    </Page>
  );
}
