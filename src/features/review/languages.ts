import type { LanguageFn } from 'highlight.js';
import bash from 'highlight.js/lib/languages/bash';
import c from 'highlight.js/lib/languages/c';
import cpp from 'highlight.js/lib/languages/cpp';
import csharp from 'highlight.js/lib/languages/csharp';
import css from 'highlight.js/lib/languages/css';
import dockerfile from 'highlight.js/lib/languages/dockerfile';
import elixir from 'highlight.js/lib/languages/elixir';
import go from 'highlight.js/lib/languages/go';
import ini from 'highlight.js/lib/languages/ini';
import java from 'highlight.js/lib/languages/java';
import javascript from 'highlight.js/lib/languages/javascript';
import json from 'highlight.js/lib/languages/json';
import kotlin from 'highlight.js/lib/languages/kotlin';
import lua from 'highlight.js/lib/languages/lua';
import makefile from 'highlight.js/lib/languages/makefile';
import markdown from 'highlight.js/lib/languages/markdown';
import php from 'highlight.js/lib/languages/php';
import python from 'highlight.js/lib/languages/python';
import ruby from 'highlight.js/lib/languages/ruby';
import rust from 'highlight.js/lib/languages/rust';
import scala from 'highlight.js/lib/languages/scala';
import sql from 'highlight.js/lib/languages/sql';
import swift from 'highlight.js/lib/languages/swift';
import typescript from 'highlight.js/lib/languages/typescript';
import xml from 'highlight.js/lib/languages/xml';
import yaml from 'highlight.js/lib/languages/yaml';

/** Each grammar by its name, with the endings of the files that it is for. */
export const LANGUAGES: Record<string, [grammar: LanguageFn, endings: string]> = {
  bash: [bash, 'sh bash zsh'],
  c: [c, 'c h'],
  cpp: [cpp, 'cc cpp cxx hh hpp'],
  csharp: [csharp, 'cs'],
  css: [css, 'css scss less'],
  dockerfile: [dockerfile, 'dockerfile'],
  elixir: [elixir, 'ex exs'],
  go: [go, 'go'],
  ini: [ini, 'ini toml cfg'],
  java: [java, 'java'],
  javascript: [javascript, 'js jsx mjs cjs'],
  json: [json, 'json jsonc'],
  kotlin: [kotlin, 'kt kts'],
  lua: [lua, 'lua'],
  makefile: [makefile, 'makefile mk'],
  markdown: [markdown, 'md'],
  php: [php, 'php'],
  python: [python, 'py pyi'],
  ruby: [ruby, 'rb gemfile rakefile'],
  rust: [rust, 'rs'],
  scala: [scala, 'scala'],
  sql: [sql, 'sql'],
  swift: [swift, 'swift'],
  typescript: [typescript, 'ts tsx mts cts'],
  xml: [xml, 'html htm xml svg vue svelte'],
  yaml: [yaml, 'yaml yml agentteamrc'],
};
