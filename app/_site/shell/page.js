// The first script in each frame. It hands the page's links and forms to the shell.
{
  const { visit, submit } = frameElement.server;
  frameElement.isWired = true;

  addEventListener("error", ({ target }) => (frameElement.lacksFiles ||= Boolean(target.matches?.("script, link"))), true);

  addEventListener("click", (event) => {
    const address = event.target.closest("a")?.getAttribute("href");
    const isForAnotherTab = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!address?.includes("#") || event.defaultPrevented || isForAnotherTab) return;
    event.preventDefault();
    if (address.includes("#/")) return visit(address);
    const place = document.getElementById(address.slice(1));
    place.tabIndex = -1;
    place.focus();
  });

  addEventListener("submit", (event) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    submit(event.target, event.submitter);
  });

  focus();
}
