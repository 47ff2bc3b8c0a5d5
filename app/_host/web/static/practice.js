// The boxes get their keyboard, and Enter in a part's last box checks the answers.

import { Entry } from "../form/boxes.js";

for (const entry of Entry.all()) {
  entry.addEventListener("done", () => entry.element.closest("form").requestSubmit());
}
