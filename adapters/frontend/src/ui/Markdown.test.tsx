import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./Markdown";

const drawn = (text: string) =>
  renderToStaticMarkup(<Markdown text={text} />).replace(/^<div[^>]*>|<\/div>$/g, "");

test.each([
  ["a <b>b</b>", "<p>a &lt;b&gt;b&lt;/b&gt;</p>"],
  ["<script>go()</script>", "&lt;script&gt;go()&lt;/script&gt;"],
  ["![a chart](https://example.com/a.png)", "<p><span>[🖼 a chart]</span></p>"],
  ["[run](javascript:go())", "<p>run</p>"],
  ["[sign in](#token=a.b.c)", "<p>sign in</p>"],
  ["# Loud", "<p><strong>Loud</strong></p>"],
  ["~40% to 60%~", "<p>~40% to 60%~</p>"],
  ["one\ntwo", "<p>one<br/>\ntwo</p>"],
])("%j is drawn as %j", (text, html) => {
  expect(drawn(text)).toBe(html);
});

test("a link opens apart, and says nothing of the room", () => {
  expect(drawn("https://example.com")).toContain('target="_blank" rel="noreferrer noopener"');
});

test.each([">", "- ", "1. > ", "*"])("a turn that is %j over and over stays plain text", (mark) => {
  expect(drawn(`${mark.repeat(2000)}deep`)).toMatch(/^<p [^<]+deep<\/p>$/);
});
