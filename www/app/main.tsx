import { render } from "preact";
import { App } from "../views/App.js";
import { openFirst, openLink } from "./open.js";

render(<App />, document.body);
addEventListener("hashchange", openLink);
void openFirst();
