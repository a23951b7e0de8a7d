package dev.tabletalk.bot.chat.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessageIntentTest {
    @TestFactory
    List<DynamicTest> classifiesEachLabelledMessage() throws IOException {
        List<DynamicTest> cases = new ArrayList<>();
        MessageIntent section = MessageIntent.TALK;
        for (String line : Files.readAllLines(Path.of("src/test/resources/message-intents.txt"))) {
            if (line.startsWith("[")) {
                section = MessageIntent.valueOf(line.substring(1, line.length() - 1));
            } else if (!line.isBlank() && !line.startsWith("#")) {
                MessageIntent expected = section;
                cases.add(DynamicTest.dynamicTest(
                        line,
                        () -> assertThat(MessageIntent.classifyMessage(line))
                                .as(line)
                                .isEqualTo(expected)));
            }
        }
        return cases;
    }

    @ParameterizedTest
    @ValueSource(strings = {"ok ", "a", ":a", "Ana, ", "is "})
    void classifiesMaximumLengthMessage(String repeatedText) {
        assertThat(MessageIntent.classifyMessage(repeatedText.repeat(40_000 / repeatedText.length()) + " region?"))
                .isEqualTo(MessageIntent.QUESTION);
    }
}
