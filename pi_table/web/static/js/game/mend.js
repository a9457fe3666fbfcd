export { enterAnew, fixableDie as mendableDie, openFixes as openMending } from "./fix.js";
