// What a BI tool does through JDBC. It prints a line for each step.
import java.sql.*;

class Browse {
  static void print(String step, ResultSet rows, String column) throws SQLException {
    StringBuilder line = new StringBuilder(step);
    while (rows.next()) line.append(' ').append(rows.getObject(column));
    System.out.println(line);
  }

  public static void main(String[] arguments) throws SQLException {
    try (Connection server = DriverManager.getConnection(arguments[0])) {
      server.setReadOnly(true);
      DatabaseMetaData catalog = server.getMetaData();
      print("tables", catalog.getTables(null, "public", "%", null), "TABLE_NAME");
      print("types", catalog.getColumns(null, "public", "trends", "%"), "TYPE_NAME");

      // From its fifth run the driver names the statement, and asks for binary results.
      PreparedStatement ask = server.prepareStatement("SELECT * FROM mimsy(?)");
      for (int day = 1; day <= 8; ++day) {
        ask.setString(1, "select ibm when date is 1990-01-0" + day);
        print("close", ask.executeQuery(), "value");
      }

      server.setAutoCommit(false);
      Statement pages = server.createStatement();
      pages.setFetchSize(2);
      pages.setMaxRows(5);
      print("dates", pages.executeQuery("SELECT * FROM trends"), "date");
      try {
        ask.setString(1, "select ibn");
        ask.executeQuery();
      } catch (SQLException error) {
        System.out.println("error " + error.getSQLState());
      }
    }
  }
}
