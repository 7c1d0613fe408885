import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { catchDroppedFiles } from "./forms/useFileDrop";
import { followAddressBar } from "./session/links";
import { shareBetweenTabs } from "./session/tokens";
import { Fallback } from "./ui/Fallback";
import { Problem } from "./ui/Problem";
import { firstWords, t } from "./words/page";
import "./styles.css";

shareBetweenTabs();
catchDroppedFiles();
await Promise.all([followAddressBar(), firstWords()]);

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <Fallback instead={<Problem message={t("UI.cannot_draw")} />}>
      <App />
    </Fallback>
  </StrictMode>,
);
