package dev.tabletalk.core.query.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnknownColumnHintTest {
    private static final ResultCheckFixture FREIGHT = ResultCheckFixture.createFixture("freight-schema.sql");

    @AfterAll
    static void closeDatabase() {
        FREIGHT.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT l.shipper_nm FROM load_hdr l | For shipper.shipper_nm, add JOIN public.shipper ON shipper.shipper_no = l.shipper_no.
            SELECT to_usd FROM customs_fee | add JOIN public.border_port ON border_port.port_no = customs_fee.port_no JOIN public.xrate ON xrate.ccy = border_port.local_ccy.
            SELECT s.cause FROM shipper s | ON cargo_claim.shipper_no = s.shipper_no. That join can repeat rows.
            SELECT gallons FROM broker | There is one in public.fuel_txn.
            """)
    void namesJoinsThatReachColumn(String sql, String expectedHint) {
        assertThat(FREIGHT.guard.validateSql(sql))
                .isInstanceOfSatisfying(
                        ValidationFailure.class,
                        failure -> assertThat(failure.problem().message())
                                .contains(expectedHint)
                                .doesNotContain("Did you mean"));
    }
}
