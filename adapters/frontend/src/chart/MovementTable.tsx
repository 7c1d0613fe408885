import type { Agent } from "../api/shapes";
import { useDebateWords } from "../debate/store";

import type { Step } from "./movement";

interface Props {
  steps: Step[];
  agents: Agent[];
  /** A template's confidence is made up, so it is not shown. */
  measured: boolean;
}

/** The chart, for a screen reader. */
export function MovementTable({ steps, agents, measured }: Props) {
  const t = useDebateWords();
  function cell(step: Step, agent: Agent) {
    const stand = step.stands.find((each) => each.agent.id === agent.id);
    if (!stand) return t("UI.no_answer");
    return measured
      ? t("PHRASE.series", {
          first: stand.answer,
          second: t("TURN.sure", { confidence: stand.confidence }),
        })
      : stand.answer;
  }
  return (
    <div className="sr-only">
      <table>
        <thead>
          <tr>
            <th scope="col">{t("UI.member")}</th>
            {steps.map(({ key, name, evidence }) => (
              <th key={key} scope="col">
                {evidence.length > 0 ? t("UI.step_after", { step: name, labels: evidence }) : name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {agents.map((agent) => (
            <tr key={agent.id}>
              <th scope="row" dir="auto">
                {agent.name}
              </th>
              {steps.map((step) => (
                <td key={step.key}>{cell(step, agent)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
