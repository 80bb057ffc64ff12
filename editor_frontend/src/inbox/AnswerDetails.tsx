import { Stack } from "@mantine/core";
import { isObject, type Json, type JsonObject } from "../api/json";
import type { Card } from "../api/schema";
import { Caption } from "../ui/text";
import { ValueView } from "../ui/ValueView";
import { answerInWords, voterInWords } from "./cards";

/** Who answered an earlier question, as a fact of a later card. The details' other parts repeat their last vote. */
export function AnswerDetails({ details }: { details: Json }) {
  const votes = (isObject(details) && Array.isArray(details.votes) ? details.votes : []) as (JsonObject &
    Card["answers"][number])[];
  if (!votes.length) return details === null ? "Not asked" : "Not answered";
  return (
    <Stack gap={6}>
      {votes.map((vote, index) => (
        <div key={index}>
          {voterInWords(vote)} {answerInWords(vote.value)}
          <Caption>
            <ValueView value={vote.at} field={{ type: "date" }} />
          </Caption>
          {vote.comment && <ValueView value={vote.comment} />}
        </div>
      ))}
    </Stack>
  );
}
