// Colours code. It happens here because a highlighter inside the binary would
// slow the start of every hook.

const longest = 50_000; // characters; more would stall the page

export async function highlightCode() {
  const blocks = document.querySelectorAll('pre code[class^="language-"]');
  if (blocks.length === 0) return;
  const { default: hljs } = await import("./third-party/highlight.min.js");
  for (const block of blocks) {
    const language = block.className.slice("language-".length);
    const code = block.textContent ?? "";
    if (code.length > longest || !hljs.getLanguage(language)) continue;
    // highlight.js escapes the code that it wraps.
    block.innerHTML = hljs.highlight(code, { language, ignoreIllegals: true }).value;
  }
}
