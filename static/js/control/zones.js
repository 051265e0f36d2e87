// Offers the time zones that the browser knows, starting with its own.

import { find } from "./dom.js";

find("#zones", HTMLDataListElement).append(
  ...["UTC", ...Intl.supportedValuesOf("timeZone")].map((zone) => new Option(zone)),
);
find("#time_zone", HTMLInputElement).value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
