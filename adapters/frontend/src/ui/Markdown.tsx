import { memo } from "react";
import ReactMarkdown, { type Components, type Options } from "react-markdown";
import remarkBreaks from "remark-breaks";
import remarkGfm from "remark-gfm";
import { directionOf } from "../words/direction";
import { Fallback } from "./Fallback";

const Title: Components["h1"] = ({ children }) => (
  <p>
    <strong>{children}</strong>
  </p>
);

const COMPONENTS: Components = {
  // Loading a picture would tell a stranger's server whatever a model put in its address.
  img: ({ alt }) => <span>[{`🖼 ${alt ?? ""}`.trim()}]</span>,
  a: ({ href = "", children }) =>
    /^https?:\/\//i.test(href) ? (
      <a href={href} title={href} target="_blank" rel="noreferrer noopener">
        {children}
      </a>
    ) : (
      children
    ),
  ul: ({ children }) => <ul dir="auto">{children}</ul>,
  ol: ({ children, start }) => (
    <ol dir="auto" start={start}>
      {children}
    </ol>
  ),
  input: ({ checked }) => (checked ? "☑" : "☐"),
  // A model's headings are no part of the page's outline.
  h1: Title,
  h2: Title,
  h3: Title,
  h4: Title,
  h5: Title,
  h6: Title,
};

// "~40% to ~60%" is not struck through.
const PLUGINS: Options["remarkPlugins"] = [[remarkGfm, { singleTilde: false }], remarkBreaks];

// A model stuck in a loop can nest quotes or lists so deep that parsing them freezes the page.
const TOO_DEEP = /^[ \t]*(?:(?:>|[-+*][ \t]|\d+[.)][ \t])[ \t]*){20}|[*_]{200}/m;

interface Props {
  text: string;
  className?: string;
  lang?: string;
}

/** A model's words. HTML in them shows as text. */
export const Markdown = memo(({ text, className = "", lang }: Props) => {
  const plain = <p className="whitespace-pre-wrap">{text}</p>;
  return (
    <div className={`prose ${className}`} dir={directionOf(text)} lang={lang}>
      {TOO_DEEP.test(text) ? (
        plain
      ) : (
        <Fallback instead={plain}>
          <ReactMarkdown components={COMPONENTS} remarkPlugins={PLUGINS}>
            {text}
          </ReactMarkdown>
        </Fallback>
      )}
    </div>
  );
});
