import { Button, FileButton, Group, Image } from "@mantine/core";
import { useState } from "react";
import type { Spot } from "../../flow/model";
import { Frame } from "../settings/Frame";
import { useSetting } from "../settings/setting";

/** The logo is one text of the flow, so that versions and exports have it. This is the limit of such a text. */
const MOST_CHARACTERS = 100_000;
/** Twice the room that it is printed in, 6 by 2 cm, at 150 dots an inch. */
const [WIDTH, HEIGHT] = [720, 240];

async function shrink(file: File): Promise<string> {
  const picture = await createImageBitmap(file);
  const canvas = document.createElement("canvas");
  for (let scale = Math.min(1, WIDTH / picture.width, HEIGHT / picture.height); ; scale *= 0.8) {
    canvas.width = Math.ceil(picture.width * scale);
    canvas.height = Math.ceil(picture.height * scale);
    canvas.getContext("2d")?.drawImage(picture, 0, 0, canvas.width, canvas.height);
    const address = canvas.toDataURL("image/png");
    if (address.length <= MOST_CHARACTERS) return address;
  }
}

export function LogoSetting({ spot }: { spot: Spot }) {
  const { value, set, error } = useSetting<unknown>(spot);
  const [refusal, setRefusal] = useState<string>();
  const choose = (file: File | null) => {
    setRefusal(undefined);
    if (file) shrink(file).then(set, () => setRefusal(`“${file.name}” is not a PNG, JPEG, GIF or WebP picture.`));
  };
  const isChosen = typeof value === "string" && value.startsWith("data:image/");
  return (
    <Frame spot={spot} error={refusal ?? error}>
      <Group>
        {isChosen && <Image src={value} alt="The logo" h={40} w="auto" maw={160} fit="contain" />}
        <FileButton accept="image/png,image/jpeg,image/gif,image/webp" onChange={choose}>
          {(props) => (
            <Button {...props} variant="default" size="xs">
              {isChosen ? "Change the picture" : "Choose a picture"}
            </Button>
          )}
        </FileButton>
      </Group>
    </Frame>
  );
}
