package dev.tabletalk.core.masking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.schema.SensitiveValueFormat;
import java.util.EnumSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextMaskerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4111111111111111 | [masked]
            paid by 5555 5555 5555 4444. | paid by [masked].
            3782-822463-10005 | [masked]
            {4111111111111111,4012888888881881} | {[masked],[masked]}
            to DE89 3704 0044 0532 0130 00 TODAY | to [masked] TODAY
            GB82WEST12345698765432 | [masked]
            ssn 123-45-6789, SSN: 123456789 | ssn [masked], SSN: [masked]
            Write to bob.o+x@mail.example.co.uk. | Write to [masked].
            call 415-555-0111 or +44 20 7946 0001 | call [masked] or [masked]
            (415) 555-0111 | [masked]
            postgres://etl:s3c@ret@db.internal/prod | postgres://etl:[masked]@db.internal/prod
            Server=db;Password=tulip;Port=1 | Server=db;Password=[masked];Port=1
            {"smtp_password": "a b", "port": 25} | {"smtp_password": "[masked]", "port": 25}
            https://x.test/?access_token=abcdefghijklmnop1&a=1 | https://x.test/?access_token=[masked]&a=1
            password: hunter22 | password: [masked]
            wifi password: correct horse; room 4 | wifi password: [masked]; room 4
            the password is hunter2, call back | the password is [masked], call back
            set api_key = tulip today | set api_key = [masked] today
            x {'secret': 'a b'} | x {'secret': '[masked]'}
            <password>tulip</password> | <password>[masked]</password>
            s:8:"password";s:5:"tulip"; | s:8:"password";s:5:"[masked]";
            licence key: ABCDE-FGHIJ | licence key: [masked]
            {"cvv": 123, "salary": 91000} | {"cvv": [masked], "salary": [masked]}
            PIN: 4821 DOB: 1984-03-10 | PIN: [masked] DOB: [masked]
            Diagnosis: type 2 diabetes | Diagnosis: [masked]
            ghp_abcdefghijklmnopqrstuvwxyz0123456789 | [masked]
            Authorization: Bearer abcdefghij0123456789 | Authorization: [masked]
            7 rue de Rivoli | [masked]
            key AKIAIOSFODNN7EXAMPLE | key [masked]
            eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln | [masked]
            $2b$10$abcdefghijklmnopqrstuv | [masked]
            -----BEGIN PRIVATE KEY----- MIIB -----END PRIVATE KEY----- | [masked]
            lives at 12 Maple Street, Dayton | lives at [masked], Dayton
            Hauptstraße 5 | [masked]
            """)
    void masksSensitiveValues(String text, String expected) {
        assertThat(maskAllFormats(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "4111111111111112",
                "1798761600000008",
                "4006381333931",
                "0.4111111111111111",
                "4111111111111111.50",
                "ORD-4111111111111111",
                "490154203237518",
                "DE89370400440532013001",
                "SKU 100-20-3001",
                "A-100-20-3001",
                "100-200-3001",
                "2026-01-02 12:00:00+01",
                "12345678-1234-1234-1234-123456789012",
                "+1234567.89",
                "logo@2x.png",
                "react@18.2.0",
                "https://x.test:8080/@team",
                "Password: reset needed",
                "token=USDC",
                "the password is too short",
                "pin: top left",
                "salary: competitive",
                "promo code: SPRING20",
                "2 Portable Hard Drive",
                "4 Star Hotel",
                "risk-assessment-for-the-northern-region-2026"
            })
    void keepsOrdinaryValues(String text) {
        assertThat(maskAllFormats(text)).isEqualTo(text);
    }

    /// Quadratic matching of these texts would not finish, and recursive matching would overflow the stack.
    @ParameterizedTest
    @ValueSource(
            strings = {
                "a",
                "1",
                "1 ",
                "a@",
                "a.",
                "://a:",
                "eyJ-",
                "pwd:",
                "pwd: 1",
                "pwd>",
                "token=\"",
                "1 A ",
                "DE11 "
            })
    void masksEmailAfterLongRepetitiveText(String fragment) {
        assertThat(maskAllFormats(fragment.repeat(500_000 / fragment.length()) + " bob@example.com"))
                .endsWith("[masked]");
    }

    @Test
    void masksOnlyGivenFormats() {
        assertThat(SensitiveTextMasker.maskText(
                        "100-20-3001 a@example.com", EnumSet.of(SensitiveValueFormat.EMAIL_ADDRESS)))
                .isEqualTo("100-20-3001 [masked]");
    }

    private static String maskAllFormats(String text) {
        return SensitiveTextMasker.maskText(text, EnumSet.allOf(SensitiveValueFormat.class));
    }
}
