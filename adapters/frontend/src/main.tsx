import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { followAddressBar } from "./session/links";
import { shareBetweenTabs } from "./session/tokens";
import "./styles.css";

followAddressBar();
shareBetweenTabs();

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
