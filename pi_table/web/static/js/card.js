// The card for the table's lid.
import { byId } from "./dom.js";

byId("print")?.addEventListener("click", () => print());
