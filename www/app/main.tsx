import { render } from "preact";
import { App } from "../views/App.js";
import { openFirst, openLink } from "./open.js";
import { isOwnPolicy, original, source } from "./state.js";

render(<App />, document.body);
addEventListener("hashchange", openLink);
addEventListener("beforeunload", (event) => {
  if (isOwnPolicy.value && source.value !== original.value.text) event.preventDefault();
});
void openFirst();
