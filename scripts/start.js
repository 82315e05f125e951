// Builds everything and serves the viewer on loopback.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { fail, root, run } from "./shell.js";

run(process.execPath, ["scripts/build.js"]);

const page = join(root, "dist", "planelog.html");
const server = createServer((request, response) => {
  if (/^\/(planelog\.html)?(\?|$)/.test(request.url ?? "")) {
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(readFileSync(page));
  } else response.writeHead(404).end();
});
server.on("error", (/** @type {NodeJS.ErrnoException} */ error) => {
  if (error.code === "EADDRINUSE" && !process.env.PORT) server.listen(0, "127.0.0.1");
  else fail(`cannot serve the viewer: ${error.message}`);
});
server.on("listening", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`\nThe viewer is at http://127.0.0.1:${port}/ and in dist/planelog.html. Ctrl-C stops the server.`);
  console.log("The command is built too: target/release/planelog report samples");
});
server.listen(Number(process.env.PORT ?? 8420), "127.0.0.1");
