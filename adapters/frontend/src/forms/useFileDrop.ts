/** Files dropped anywhere on the page go to the form that is in front. */

import { useEffect, useEffectEvent } from "react";
import { notify } from "../session/notices";
import { t } from "../words/page";

type Taker = (files: File[]) => void;

const takers: Taker[] = [];

/** Takes dropped files, until a form that is opened later does. */
export function useFileDrop(onDrop: Taker, wanted = true) {
  const take = useEffectEvent(onDrop);
  useEffect(() => {
    if (!wanted) return;
    const taker: Taker = (files) => take(files);
    takers.push(taker);
    return () => void takers.splice(takers.indexOf(taker), 1);
  }, [wanted]);
}

/** Otherwise the browser would leave the page, to show the file. */
export function catchDroppedFiles() {
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    (takers.at(-1) ?? refuse)(files);
  });
}

function refuse() {
  notify({
    title: t("UI.takes_no_files"),
    problem: t("UI.where_to_drop"),
  });
}
