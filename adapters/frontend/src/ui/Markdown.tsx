import { memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkBreaks from "remark-breaks";
import remarkGfm from "remark-gfm";

const Title: Components["h1"] = ({ children }) => (
  <p>
    <strong>{children}</strong>
  </p>
);

const COMPONENTS: Components = {
  // Loading a picture would tell a stranger's server whatever a model put in its address.
  img: ({ alt }) => <span>[image{alt ? `: ${alt}` : ""}]</span>,
  a: ({ href = "", children }) =>
    /^https?:\/\//i.test(href) ? (
      <a href={href} title={href} target="_blank" rel="noreferrer noopener">
        {children}
      </a>
    ) : (
      children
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
const PLUGINS = [[remarkGfm, { singleTilde: false }], remarkBreaks] satisfies Parameters<
  typeof ReactMarkdown
>[0]["remarkPlugins"];

/** A model's words. HTML in them shows as text. */
export const Markdown = memo(({ text, className = "" }: { text: string; className?: string }) => (
  <div className={`prose ${className}`} dir="auto">
    <ReactMarkdown components={COMPONENTS} remarkPlugins={PLUGINS}>
      {text}
    </ReactMarkdown>
  </div>
));
