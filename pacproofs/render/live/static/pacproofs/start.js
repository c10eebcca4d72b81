// Modules and workers need HTTP. From a file, the pages are left as they were built.
if (location.protocol.startsWith("http")) import("./tools.js");
