package dev.tabletalk.core.profiling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.dataset.PublicDatasetFixture;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnValueProfile.UnknownValueProfile;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.Table;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// Tests visibility and foreign key inference on third-party schemas.
@Tag("shared")
class PublicSchemaProfilingTest {
    @Test
    void hidesOnlyContactDetailsInPagilaViews() {
        SchemaProfileFixture pagila = profileDatabase("pagila", "pagila");

        assertThat(pagila.getVisibleColumnNames("customer_list"))
                .containsExactly("id", "name", "zip code", "city", "country", "notes", "sid");
        assertThat(pagila.getVisibleColumnNames("staff"))
                .doesNotContain("email", "password")
                .contains("address_id");
        assertThat(pagila.schema().getAllTables()).noneMatch(Table::isHidden);
        assertThat(Stream.of("actor.first_name", "customer.last_name", "customer_list.name")
                        .map(pagila::getStoredValues))
                .containsOnly(new UnknownValueProfile());
    }

    @Test
    void hidesPayAndCardNumbersInAdventureWorksViews() {
        SchemaProfileFixture adventureWorks = profileDatabase("schemas", "adventureworks");

        assertThat(Stream.of(
                                "employeepayhistory.rate",
                                "eph.rate",
                                "cc.cardnumber",
                                "e.nationalidnumber",
                                "vemployee.phonenumber")
                        .map(adventureWorks::getColumn))
                .allMatch(Column::isHidden);
        assertThat(Stream.of("person.emailpromotion", "salestaxrate.taxrate", "vemployee.jobtitle", "cc.cardtype")
                        .map(adventureWorks::getColumn))
                .noneMatch(Column::isHidden);
    }

    @Test
    void infersForeignKeysInWarehouseWithoutKeys() {
        assertThat(profileDatabase("beaver", "dw").getTable("fclt_rooms").foreignKeys())
                .extracting(key -> key.target().name())
                .contains("fclt_building", "fclt_floor", "fclt_organization");
    }

    private static SchemaProfileFixture profileDatabase(String suite, String database) {
        return SchemaProfileFixture.of(
                PublicDatasetFixture.loadDatabase(PublicDatasetFixture.openDataset(suite), database),
                DataAccessPolicy.DEFAULT);
    }
}
