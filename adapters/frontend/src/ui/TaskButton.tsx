import { t } from "../words/page";
import { Button, type ButtonProps } from "./Button";
import { Dialog } from "./Dialog";
import { Problem } from "./Problem";
import { isTyping } from "./slips";
import { useTask } from "./useTask";

/** A button that waits for its work, and says why if it fails. */
export function TaskButton({ task, ...button }: ButtonProps & { task: () => Promise<unknown> }) {
  const { busy, problem, run, dismiss } = useTask({ isWatched: () => !isTyping() });
  return (
    <>
      <Button {...button} busy={busy} onClick={() => run(task)} />
      {problem && (
        <Dialog title={t("UI.not_done")} onClose={dismiss}>
          <Problem message={problem} />
        </Dialog>
      )}
    </>
  );
}
