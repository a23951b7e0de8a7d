package dev.tabletalk.core.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletalk.core.secrets.Secret;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseLoginTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgresql://ann:pw@db:6432/shop                       | ann      | pw         | db:6432/shop
            '  POSTGRES://ann:pw@db/shop  '                        | ann      | pw         | db:5432/shop
            postgresql+psycopg://ann@db                            | ann      | ''         | db:5432/ann
            postgres://ann:p@ss#w/o?r:d@db/shop                    | ann      | p@ss#w/o?r:d | db:5432/shop
            postgres://ann:12/34@db/shop                           | ann      | 12/34      | db:5432/shop
            postgres://ann%40corp:a%2Fb+c%@db/my%20shop            | ann@corp | a/b+c%     | db:5432/my+shop
            postgres://ann@azure:pw@db/shop                        | ann@azure | pw        | db:5432/shop
            postgres://ann:pw@db/shop?application_name=me@home     | ann      | pw         | db:5432/shop?ApplicationName=me%40home
            postgres://ann:pw@[::1]:5433/shop                      | ann      | pw         | [::1]:5433/shop
            postgres://ann:pw@db/shop?sslmode=require&pgbouncer=true | ann    | pw         | db:5432/shop?sslmode=require
            postgres://ann:pw@db/shop?connect_timeout=3            | ann      | pw         | db:5432/shop?connectTimeout=3
            jdbc:postgresql://db:5433/shop?user=ann@corp&password=p@w&ssl=true | ann@corp | p@w | db:5433/shop?sslmode=verify-full
            jdbc:postgresql://db/shop?password=p@w&user=ann        | ann      | p@w        | db:5432/shop
            postgres://ann:pw@db/shop?sslrootcert=system | ann | pw | db:5432/shop?sslmode=verify-full&sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory
            postgres://ann:pw@db/shop?sslmode=require&sslrootcert=system | ann | pw | db:5432/shop?sslmode=verify-full&sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory
            postgres://ann:pw@db/shop?sslmode=require&supa=base-pooler.x | ann | pw   | db:5432/shop?sslmode=require
            postgres://ann:pw@db/shop?schema=Sales&connection_limit=1&pool_timeout=9 | ann | pw | db:5432/shop?currentSchema=%22Sales%22
            postgres://ann:pw@db/shop?options=endpoint%3Dep-1      | ann      | pw         | db:5432/shop?options=endpoint%3Dep-1
            postgres://ann:pw@db/shop?options=-c+search_path%3Da,b+--work-mem=8MB | ann | pw | db:5432/shop?options=-c+search_path%3Da%2Cb+-c+work_mem%3D8MB
            postgres://ann:pw@db/shop?options=-cstatement_timeout=0 | ann     | pw         | db:5432/shop
            postgres://ann:p,w@a:1,[::1],c:3/shop?target_session_attrs=read-write | ann | p,w | a:1,[::1]:5432,c:3/shop?targetServerType=primary
            postgres://ann:pw@/shop?host=a,b&port=6432             | ann      | pw         | a:6432,b:6432/shop
            "postgres://ann:pw@db/shop"                            | ann      | pw         | db:5432/shop
            psql 'postgres://ann:pw@db/shop'                       | ann      | pw         | db:5432/shop
            DATABASE_URL="postgres://ann:pw@db/shop"               | ann      | pw         | db:5432/shop
            host=db dbname = shop user=ann password='a b\\'c' sslmode=require | ann | a b'c | db:5432/shop?sslmode=require
            "host=a,::1 port=1,2 user=ann password=p=w%41"         | ann      | p=w%41     | a:1,[::1]:2/ann
            """)
    void parsesCommonUrlForms(String url, String user, String password, String address) {
        DatabaseLogin login = DatabaseLogin.parse(url);

        assertThat(login.user()).isEqualTo(user);
        assertThat(login.password().plaintext()).isEqualTo(password);
        assertThat(login.toJdbcUrl()).isEqualTo("jdbc:postgresql://" + address);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mysql://ann:hunter2@db/shop                        | postgresql://
            postgres://db/shop                                 | no user
            postgres://ann:hunter2@/shop                       | host
            postgres://ann:hunter2@one,/shop                   | host
            postgres://ann:hunter2@db:port/shop                | port
            postgres://ann:hunter2@db:70000/shop               | port
            postgres://ann%00x:hunter2@db/shop                 | NUL
            postgres://ann:hunter2@db/shop?sslmode=yes         | sslmode
            postgres://ann:hunter2@db/shop?socketFactory=a.B   | option socketFactory is not supported
            postgres://ann:x@db/shop?hunter2                   | not supported
            postgres://ann:hunter2@db/shop?sslmod=require      | option sslmod is not supported
            postgres://ann:x@y/z?hunter2=x@db/shop             | not supported
            postgres://db/shop?user=ann&password=x&hunter2=y   | option at position 3 is not supported
            host=db user=ann password=x hunter2=y              | option at position 4 is not supported
            host=db user=ann password=x hunter2                | key=value
            host=db user=ann password=hunter2 hostaddr=::1     | option hostaddr is not supported
            host=a,b port=1,2,3 user=ann password=hunter2      | 3 ports for 2 hosts
            postgres://ann:hunter2@db/shop?target_session_attrs=x | target_session_attrs must be
            postgres://ann:hunter2@db/shop?options=-c transform_null_equals=on | setting transform_null_equals
            postgres://ann:hunter2@db/shop?options=--tabletalk.login-path=x | setting tabletalk.login_path
            postgres://ann:hunter2@db/shop?options=-c work_mem=1MB -e | -c name=value
            """)
    void reportsInvalidUrlWithoutExposingPassword(String url, String expectedMessage) {
        assertThatThrownBy(() -> DatabaseLogin.parse(url))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(expectedMessage)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void rejectsHostListInSingleHostField() {
        assertThatThrownBy(() -> new DatabaseLogin("allowed,other", 5432, "shop", "ann", new Secret("p"), Map.of()))
                .hasMessageContaining("one host name");
    }

    @Test
    void preventsOptionInjectionThroughDatabaseName() {
        var login = new DatabaseLogin("db", 5432, "shop?socketFactory=a.B", "ann", new Secret("hunter2"), Map.of());

        assertThat(login.toJdbcUrl()).doesNotContain("?");
        assertThat(login.toString()).doesNotContain("hunter2");
    }
}
