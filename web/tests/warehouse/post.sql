CREATE TABLE post.members (id BIGINT, home STRUCT<city: STRING, zip: STRING>);
CREATE TABLE post.copies AS SELECT id, home FROM post.members;
CREATE TABLE post.zones AS SELECT home.city AS town, home.zip AS zone FROM post.copies;
