use super::fault::Fault;
use super::header::Column;
use super::number::Precision;

const COLUMNS: [Column; 4] = [
    Column::required(&["x"]),
    Column::required(&["y"]),
    Column::required(&["z"]),
    Column::optional(&["t_max", "limit"], 9.0),
];

#[derive(Default)]
struct Table {
    rows: Vec<Vec<f64>>,
    lines: Vec<usize>,
    warning: Option<String>,
}

fn parse(bytes: &[u8]) -> Result<Table, Fault> {
    let (text, mut table) = (crate::text::decode(bytes).unwrap(), Table::default());
    table.warning = super::rows::parse(&text, &COLUMNS, Precision::Single, &mut |line, row| {
        table.rows.push(row.to_vec());
        table.lines.push(line);
    })?;
    Ok(table)
}

#[test]
fn every_way_of_saving_a_table_gives_the_same_rows() {
    let texts = [
        "1.5,2,-3\n4,5,6,7",
        "\u{feff}x,y,z,t_max\r\n1.5,2,-3,\r\n\r\n,,,\r\n4,5,6,7\r\n",
        "1.5,2,-3\r4,5,6,7\r",
        "Shots of 12 May\n\n# x is east, y is up and z is south\n1.5, 2, -3 # first\n4, 5, 6, 7\n",
        "Shots, second run,,\nZ,T Max (m),X,Y\n-3,,1.5,2\n6,7,4,5\n",
        "sep=;\nx;y;z;limit\n1,5;2;−3\n4;5;6;7,000\n",
        "1,5\t2\t-3\n4\t5\t6\t7\n",
        "  1.5   2  -3\n+4 5. 6e0\t7\n",
        "# y x z t_max\n2,1.5,-3\n5,4,6,7\n",
        "\"x\",\"y\",\"z\",\"t_max\"\n\"1,5\",\"2\",\"-3\",\"\"\n\"4\",\"5\",\"6\",\"7\"",
        ",x,y,z,note,t_max\n0,1.5,2,-3,\"two,\nlines\"\n1,4,5,6,5\" gun,7\n",
        "x,y,z,t_max\n1.5,2,-3\n\u{feff}x,y,z,t_max\n4,5,6,7\n",
        "1.5|2|-3\n% one\n// two\n#0|0|0\n4|5|6|7\n",
        "My three points\n1.5,2,-3\n4,5,6,7\n",
        "# id,x,y,z,t_max\n0 1.5 2 -3 9\n1 4 5 6 7\n",
        "# x y z of shots, by name\n# name z y x limit\na,-3,2,1.5,9\nb,6,5,4,7\n",
        "# x y z positions\nx,y,z,t_max\n1.5,2,-3\n#0,0,0\n4,5,6,7\n",
        "# columns: x y z\n1.5,2,-3\n4,5,6,7\n",
        "color,x,y,z,t_max\n\"#ff0000\",1.5,2,-3\n# run 2, of 3\nred,4,5,6,7 # far, 8\n",
        "x,y,z,name,t_max\n1.5,2,-3,shot # 1\n4,5,6,\"shot # 2\",7\n",
        "y (m) x (m) z [m] t_max (m / s)\n2 1.5 -3\ny (m) x (m) z [m] t_max (m / s)\n5 4 6 7\n",
        "# y (m) x (m) z (m) limit (s)\n2 1.5 -3\n5 4 6 7\n",
        "name x y z t_max\n\"shot 1\" 1.5 2 -3\n\"shot \"\"2\"\" # 3\"\t4 5 6 7 # far\n",
        "name x y z t_max\n\"\" 1.5 2 -3 \"\"\n\"two\n\n1 2 3\" 4 5 6 7\n",
        "id, name, x, y, z, t_max\n0, \"a,8\", 1.5, 2, -3\n1, \"b\", '4', '5, 6, 7\n",
        "# x,y,z\n1.5,2,-3\n# limit,z,y,x\n7,6,5,4\n",
        "x,y,z\n1.5,2,-3\nlimit,id,z,y,x\n7,1,6,5,4\n",
        "1.5,2,-3\nz,y,x,t_max\nlimit,z,y,x\n7,6,5,4\n",
        "id,x,y,z,t_max\n# z is up, y north and x east\n0,1.5,2,-3\n# x y z\n1,4,5,6,7\n",
        "##########\n#first run\n1.5,2,-3\n# 0,0,0\n##0,0,0\n#note,,\n#say \"hi\n4,5,6,7\x1a",
        "#\n1.5 2 -3\n# 0 0 0\n## 0 0\n#run 2 of 3\n4 5 6 7\n",
        "\"1.5 2 -3\"\n\"4 5 6 7\"\n",
        "x,y,z,t_max\n# x y z\n1.5,2,-3\n4,5,6,7\n",
        "2024 season\n# id,x,y,z,t_max\n0,1.5,2,-3,9\n1,4,5,6,7\n",
    ];
    for text in texts {
        let utf16 = |unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        for bytes in [text.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            let table = parse(&bytes).unwrap_or_else(|e| panic!("{text:?}: {e:?}"));
            assert_eq!(table.rows, [[1.5, 2.0, -3.0, 9.0], [4.0, 5.0, 6.0, 7.0]], "{text:?}");
        }
    }
}

#[test]
fn bad_or_ambiguous_table_names_its_line_and_cause() {
    let cases = [
        ("1,2,3\n\n1,two,3\n", 3, "y: \"two\" is not a number"),
        ("1,2,e\n1,2,3\n", 1, "\"e\" is not a number"),
        ("1,2\n1,2,3\n", 1, "2 values, but expected x,y,z[,t_max]"),
        ("1,2,3\n1,2\n", 2, "z is missing"),
        ("1,2,3\n#N/A,2,3\n", 2, "\"#N/A\" is not a number"),
        ("x,y,z\n1,5,2,3\n", 2, "decimal commas"),
        ("1,2,3,4,5\n", 1, "add a header"),
        ("x,y,w\n1,2,3\n", 1, "no z column"),
        ("east,up,south\n1,2,3\n", 1, "no x column"),
        ("x,y,z,X\n1,2,3,4\n", 1, "more than one x"),
        ("1,5;2;3\n1.234;2;3\n", 2, "ambiguous"),
        ("1\t2\t3\n1,234\t2\t3\n", 2, "decimals or thousands"),
        ("x;y;z\n1.234,5;2;3\n", 2, "thousands separators"),
        ("1,2,3e39\n", 1, "too large"),
        ("x,y,z,note\n1,2,3,\"a\nb\"\n1,2,3,\"open\n4,5,6,b\n", 4, "never closes"),
        ("# id,x,y,z,name\n0,1,2,3\n", 1, "may or may not be the header"),
        ("# x,y,z,id,name\n1,2,3,4\n", 1, "may or may not be the header"),
        ("# z y x in metres\n1 2 3\n", 1, "may or may not be the header"),
        ("# columns: x y z\n1 2 3 4\n", 1, "may or may not be the header"),
        ("# id x y z\n# x y z id\n1 2 3 4\n", 1, "may or may not be the header"),
        ("color,x,y,z\nred,1,2,3\n#ff0000,1,2,3\n", 3, "part of a cell"),
        ("share x y z\n%5 1 2 3\n", 2, "part of a cell"),
        ("# color,x,y,z\n#ff0000,1,2,3\n", 2, "part of a cell"),
        ("# color,x,y,z\n#ff0000,1,2,3\nred,1,2,3\n", 2, "part of a cell"),
        ("x,y,z,name,t_max\n1,2,3,shot # 1,2\n", 2, "part of a cell"),
        ("1 NA NA\n1 2 3\n", 1, "starts with a number"),
        ("1,?\n1,2,3\n", 1, "starts with a number"),
        ("-1m 2m 3m\n1 2 3\n", 1, "starts with a number"),
        ("NA NA 3\n1 2 3\n", 1, "neither numbers nor a header"),
        ("Shots\neast up south\n1 2 3\n", 2, "neither numbers nor a header"),
        ("vx vy vz\n1,2,3\n", 1, "neither numbers nor a header"),
        ("\nDear diary\n", 2, "found no table"),
        ("name x y z t_max\n'shot 1' 1 2 3\n", 2, "is not a number"),
        ("name x y z\n\"shot 1 2 3\nb 1 2 3\n", 2, "never closes"),
        ("# id,x,y,z\n0,1,2,3\n# id,z,y,x\n0,1,2,3\n", 3, "may or may not be the header"),
        ("x,y,z\n# z,y,x\n1,2,3\n", 2, "may or may not be the header"),
        ("1 2 3\n# z y x in metres\n1 2 3\n", 2, "may or may not be the header"),
        ("x,y,z\n1,2,3\nx,y,w\n1,2,3\n", 3, "x: \"x\" is not a number"),
        ("# id,x,y,z\na,1,?,3\nb,1,2,3\n", 2, "y: \"?\" is not a number"),
        ("\"a 1 2 3\n1 2 3\n", 1, "\"a\" is not a number"),
    ];
    for (text, line, cause) in cases {
        let Err(fault) = parse(text.as_bytes()) else { panic!("{text:?} was read") };
        assert!(fault.line == line && fault.cause.contains(cause), "{text:?}: {fault:?}");
    }
}

#[test]
fn row_that_starts_with_a_spreadsheets_error_is_refused_wherever_it_is() {
    for error in ["#ERROR!", "#WERT!", "#NV", "#¡VALOR!", "#ЗНАЧ!", "#DEELING.DOOR.0!", "#####"]
    {
        for separator in [",", ";", "\t", "|", " "] {
            let tables = [("", "", 1), ("", "1_2_3\n", 1), ("1_2_3\n", "", 2), ("z_y_x\n", "", 2)];
            for (above, below, line) in tables {
                for row in ["E_2_3", "E_E_E", "E_E_3_4"] {
                    let header =
                        if row.len() > 5 { above.replace('x', "x_limit") } else { above.into() };
                    let text = format!("{header}{row}\n{below}").replace('_', separator);
                    let text = text.replace('E', error);
                    let Err(fault) = parse(text.as_bytes()) else { panic!("{text:?} was read") };
                    assert!(
                        fault.line == line && fault.cause.contains(error),
                        "{text:?}: {fault:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn table_may_have_no_rows_but_one_of_comments_alone_gets_a_warning() {
    for (text, warns) in [("", false), ("\n\n", false), ("x,y,z\n", false), ("#1,2,3\n% a\n", true)]
    {
        let table = parse(text.as_bytes()).unwrap();
        assert!(table.rows.is_empty() && table.warning.is_some() == warns, "{text:?}");
    }
}

#[test]
fn rows_keep_their_lines_and_unknown_columns_their_names() {
    let table = parse(b"x,y,z,t_mx\n\n1,2,3,\"a\nb\"\n# gap\n1,2,3,4\n").unwrap();
    assert_eq!((table.lines, &*table.warning.unwrap()), (vec![3, 6], "ignoring columns: t_mx"));
}
