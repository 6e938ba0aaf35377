// Starts the page.
import { render } from "preact";
import { App } from "./app";
import "./page.css";
import "./sidebar/sidebar.css";
import "./loading/loading.css";
import "./editor/editor.css";
import "./builder/builder.css";
import "./results/results.css";

// A client that is restarted on the same port prints an address that differs only in its token.
addEventListener("hashchange", () => location.reload());
render(<App />, document.body);
