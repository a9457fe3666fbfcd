// Tells a browser that cannot run the other scripts. So this file is no module, and uses only the oldest syntax.
if (!window.HTMLDialogElement || !Object.hasOwn) document.getElementById("old-browser").removeAttribute("hidden");
