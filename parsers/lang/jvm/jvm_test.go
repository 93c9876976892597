package jvm_test

import (
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/lang/jvm"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program/programtest"
)

var java = programtest.Suite{Language: jvm.Java, Around: "class A { void m() { x = %s; } }", Sample: `package a.b;
import static a.Names.*;
import java.util.List;

/** Loads. */
@Service(name = "load")
public final class Load<T extends Comparable<T>> extends Base implements Runnable {
    enum Layer { ODS("ods"), DW("dw"); Layer(String name) {} }
    record Pair(String from, int to) {}
    private static final Map<String, List<int[]>> SEEN = new HashMap<>();
    static { count = 1L << 2; }

    @Override public <R> void run(final String... names) throws IOException {
        int[] sizes = {1, 2}, more = new int[3];
        String text = """
            select "a"
            """ + '\'' + (String) names[0];
        for (int i = 0; i < sizes.length; i++) { if (i > 1) break; else continue; }
        for (String name : names) list.stream().map(String::trim).forEach(s -> { use(s); });
        try (Reader in = open()) { do { n--; } while (n >= 0); } catch (A | B e) { throw e; } finally { close(); }
        switch (text) { case "a": return; default: n = o instanceof String s ? 1 : 2; }
        submit(new Task<String>() { public void call() { Util.<T>of(Load.class); } }); // later
    }
}
`}

var scala = programtest.Suite{Language: jvm.Scala, Around: "object A { val x = %s }", Sample: `package a.b
import a.{Names => N, _}

/* Loads. */
sealed trait Layer { def name: String }
case class Pair[+T](from: String, to: Int = 1) extends Base(from) with Layer

object Load extends App {
  private lazy val seen: Map[String, Seq[Int]] = Map("a" -> Seq(1, 2))
  @inline def run(names: String*)(implicit spark: SparkSession): Unit = {
    val (first, second) = ('a', 2L)
    var text = s"""select ${names.mkString(", ")}
                  |from $first""".stripMargin
    for (name <- names if name.nonEmpty; i <- 0 until 3) yield name * i
    rows
      .filter($"id" === 1 && !done)
      .map { case (k, v) => k + v }
      .select(names.map(col(_)): _*)
    text match {
      case "a" | "b" => println(if (second > 1) 1 else 2)
      case Pair(from, _) if from != null => throw new Failed(from)
      case _ =>
    }
    try { while (more) text += "x" } catch { case e: Exception => log(e) } finally close() // later
  }
}
`}

func TestJava(t *testing.T) { java.Run(t) }

func TestScala(t *testing.T) { scala.Run(t) }

func FuzzJava(f *testing.F) { java.Fuzz(f) }

func FuzzScala(f *testing.F) { scala.Fuzz(f) }
