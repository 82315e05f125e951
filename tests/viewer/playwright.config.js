import { findChromium } from "../../scripts/setup.js";

export default {
  outputDir: "../../test-results",
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    launchOptions: { executablePath: findChromium() },
    viewport: { width: 1400, height: 900 },
    timezoneId: "Asia/Kolkata",
    permissions: ["clipboard-read", "clipboard-write"],
  },
};
