import { toJsonString } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import { Code } from "../ui/code.js";
import { Message } from "../ui/message.js";
import type { Moment, StageProps } from "./episode.js";
import { ReplyForm } from "./reply-form.js";

/** A user's own environment, of which only the text and the JSON are known. */
export function CustomStage({ moments, done, act }: StageProps) {
  const [first, last] = [moments[0], moments.at(-1)] as [Moment, Moment];
  const { kind, text } = last.observation;
  return (
    <>
      <Message from="environment" title="Prompt" text={first.observation.text} />
      {last !== first && <Message from="environment" title="Latest message" text={text} />}
      {!done && <ReplyForm key={moments.length} act={act} />}
      {kind.case === "custom" && (
        <section class="card">
          <header>
            <h2>Observation</h2>
          </header>
          <Code language="json" code={toJsonString(ValueSchema, kind.value, { prettySpaces: 2 })} />
        </section>
      )}
    </>
  );
}
