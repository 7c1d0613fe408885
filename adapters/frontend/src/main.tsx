import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { catchDroppedFiles } from "./forms/useFileDrop";
import { followAddressBar } from "./session/links";
import { shareBetweenTabs } from "./session/tokens";
import { Fallback } from "./ui/Fallback";
import { Problem } from "./ui/Problem";
import "./styles.css";

shareBetweenTabs();
catchDroppedFiles();
await followAddressBar();

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <Fallback
      instead={<Problem message="This page could not be drawn. Reload it: nothing is lost." />}
    >
      <App />
    </Fallback>
  </StrictMode>,
);
