import OpenAI from "openai";
import * as z from "zod";
import { Code, CodedrillError } from "../core/errors.js";
import type { Agent, Turn } from "./agent.js";

const MAX_STEPS = 50;
/** After the first try, with the SDK's back-off. */
const MAX_RETRIES = 3;
const MAX_ERROR_LENGTH = 300;
/** A shorter key is a placeholder such as `none`, which a reply may hold by chance. */
const MIN_SECRET_LENGTH = 8;

export interface Sampling {
  readonly temperature?: number | undefined;
  readonly maxTokens?: number | undefined;
}

const tokens = z.number().catch(0);
const choice = z.object({ message: z.object({ content: z.string().nullish() }) });
const completion = z.object({
  choices: z.tuple([choice], z.unknown()),
  usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens }).nullish(),
});

/** A model behind the OpenAI-compatible endpoint that `variables` name. No host is assumed. */
export function llmAgent(variables: NodeJS.ProcessEnv, sampling: Sampling = {}): Agent {
  const { baseURL, model, keyName, key } = readSettings(variables);
  const hide = (text: string) => (key ? text.replaceAll(key, "[key]") : text);
  const client = new OpenAI({
    baseURL,
    maxRetries: MAX_RETRIES,
    // Each of these would otherwise be read from an OPENAI_ variable meant for another host.
    apiKey: key || "none",
    organization: null,
    project: null,
    logLevel: "off",
  });

  return {
    name: "llm",
    model,
    needsShadow: false,
    maxSteps: MAX_STEPS,
    async reply(turn) {
      const request = {
        model,
        messages: conversation(turn),
        ...(sampling.temperature !== undefined && { temperature: sampling.temperature }),
        ...(sampling.maxTokens !== undefined && { max_tokens: sampling.maxTokens }),
      };
      try {
        // The SDK never removes its listener, so each request gets a signal of its own.
        const signal = AbortSignal.any([turn.signal]);
        const { data } = completion.safeParse(
          await client.chat.completions.create(request, { signal }),
        );
        if (!data) return { text: "", apiError: "the reply is not a chat completion" };
        const text = data.choices[0].message.content ?? "";
        return {
          text: key.length < MIN_SECRET_LENGTH ? text : hide(text),
          promptTokens: data.usage?.prompt_tokens ?? 0,
          completionTokens: data.usage?.completion_tokens ?? 0,
        };
      } catch (error) {
        turn.signal.throwIfAborted();
        const said = hide(describe(error)).slice(0, MAX_ERROR_LENGTH);
        if (error instanceof OpenAI.APIError && (error.status === 401 || error.status === 403)) {
          const fault = key
            ? `rejected the key in ${keyName}`
            : "needs a key: set API_KEY or HF_TOKEN";
          throw new CodedrillError(Code.Unauthenticated, `the model's endpoint ${fault} (${said})`);
        }
        return { text: "", apiError: said };
      }
    },
  };
}

/** The SDK says only "Connection error.", and leaves the system's reason among the causes. */
function describe(error: unknown): string {
  const { message } = CodedrillError.from(error);
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if (cause !== error && "code" in cause) return `${message} (${cause.code}; check API_BASE_URL)`;
  }
  return message;
}

function readSettings(variables: NodeJS.ProcessEnv) {
  const read = (name: string) => variables[name]?.trim() ?? "";
  const refuse = (message: string) => new CodedrillError(Code.InvalidArgument, message);
  const [baseURL, model] = [read("API_BASE_URL"), read("MODEL_NAME")];
  const keyName = read("HF_TOKEN") ? "HF_TOKEN" : "API_KEY";
  if (!/^https?:\/\//i.test(baseURL) || !URL.canParse(baseURL)) {
    const fault = baseURL ? "is not an http or https URL" : "is not set";
    const example = "an OpenAI-compatible endpoint, such as http://localhost:8000/v1";
    throw refuse(`API_BASE_URL ${fault}; set it to ${example}, or use --agent oracle or random`);
  }
  const { username, password } = new URL(baseURL);
  if (username || password) throw refuse("API_BASE_URL holds a password; put the key in API_KEY");
  if (!model) throw refuse("MODEL_NAME is not set; set it to a model that API_BASE_URL serves");
  if (/[^ -~]/.test(read(keyName))) throw refuse(`${keyName} holds a character that no key has`);
  return { baseURL, model, keyName, key: read(keyName) };
}

/** Some endpoints refuse an empty turn, so what follows one joins the message before it. */
function conversation({ prompt, steps }: Turn): OpenAI.ChatCompletionMessageParam[] {
  const messages: OpenAI.ChatCompletionMessageParam[] = [];
  let asked = prompt;
  for (const { action, observation } of steps) {
    if (action.trim()) {
      messages.push({ role: "user", content: asked }, { role: "assistant", content: action });
      asked = observation;
    } else {
      asked += `\n\n${observation}`;
    }
  }
  return [...messages, { role: "user", content: asked }];
}
