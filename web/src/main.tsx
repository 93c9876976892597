import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/controls.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { queries } from "./api/client";
import { App } from "./app/App";
import { routes } from "./app/routes";
import { loadText } from "./i18n";

// The view's code travels beside the words. It reports its own failure, and without Chinese the page is in English.
routes[location.pathname]?.fetchCode().catch(() => {});
void loadText().then(start, start);

function start() {
  createRoot(document.getElementById("root")!).render(
    <QueryClientProvider client={queries}>
      <App />
    </QueryClientProvider>,
  );
}
