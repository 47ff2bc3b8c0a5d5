// In the static site, this takes the place of the pages' own server.js.

export const { post, visit, reload, submit } = frameElement.server;
