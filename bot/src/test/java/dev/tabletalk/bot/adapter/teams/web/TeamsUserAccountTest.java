package dev.tabletalk.bot.adapter.teams.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tabletalk.bot.service.identity.MemberProfile.MemberRole;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TeamsUserAccountTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            OURS,   user,      ana@example.com,                            MEMBER
            ours,   '',        ana@example.com,                            MEMBER
            ours,   guest,     ana@example.com,                            GUEST
            ours,   user,      ana_example.org#EXT#@example.onmicrosoft.com, GUEST
            '',     anonymous, '',                                         GUEST
            theirs, user,      ana@example.org,                            EXTERNAL
            '',     user,      ana@example.com,                            UNKNOWN
            ours,   user,      '',                                         UNKNOWN
            ours,   federated, ana@example.com,                            UNKNOWN
            """)
    void classifiesOnlyRegularTenantUsersAsMembers(
            String tenant, String role, String principalName, MemberRole expectedRole) {
        JsonNode entry = new ObjectMapper()
                .createObjectNode()
                .put("tenantId", tenant)
                .put("userRole", role)
                .put("userPrincipalName", principalName);

        assertThat(TeamsUserAccount.fromJson(entry).resolveWorkspaceRole(TeamsTenantAllowList.toWorkspaceId("ours")))
                .isEqualTo(expectedRole);
    }
}
